#include "messages/catalogue_file.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

namespace messages {

std::string pack_catalogue(const Catalogue& catalogue) {
  std::string bytes;
  for (const auto& [id, text] : catalogue) bytes.append(id + '\0').append(text + '\0');
  return bytes;
}

Catalogue unpack_catalogue(std::string_view bytes) {
  Catalogue catalogue;
  for (;;) {
    const std::size_t id_end = bytes.find('\0');
    const std::size_t text_end = id_end != bytes.npos ? bytes.find('\0', id_end + 1) : id_end;
    if (text_end == bytes.npos) return catalogue;
    catalogue.emplace(bytes.substr(0, id_end), bytes.substr(id_end + 1, text_end - id_end - 1));
    bytes.remove_prefix(text_end + 1);
  }
}

Catalogue inherited_catalogue() {
  const char* const path = std::getenv(catalogue_variable);
  std::FILE* const file = path != nullptr ? std::fopen(path, "rb") : nullptr;
  if (file == nullptr) return {};
  std::string bytes;
  std::array<char, BUFSIZ> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file)) {
    bytes.append(piece.data(), size);
  }
  std::fclose(file);
  return unpack_catalogue(bytes);
}

}  // namespace messages
