#include "support/characters.hpp"

#include <bit>

namespace workbook {

std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  for (const unsigned char byte : text) {
    const int leading_ones = std::countl_one(byte);
    const char32_t bits = byte & (0x7fU >> leading_ones);
    if (leading_ones == 1 && !characters.empty()) {
      characters.back() = characters.back() << 6 | bits;
    } else {
      characters += bits;
    }
  }
  return characters;
}

bool is_wide(char32_t character) {
  return (character >= 0x2e80 && character <= 0x9fff) ||
         (character >= 0xf900 && character <= 0xfaff) ||
         (character >= 0xff01 && character <= 0xff60) ||
         (character >= 0x20000 && character <= 0x3ffff);
}

void unwrap(std::string& paragraph, std::string_view line) {
  if (line.empty()) return;
  const bool is_joined = paragraph.empty() || (is_wide(characters_of(line).front()) &&
                                               is_wide(characters_of(paragraph).back()));
  paragraph.append(is_joined ? "" : " ").append(line);
}

}  // namespace workbook
