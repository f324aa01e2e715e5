#include "driver/folder_contents.hpp"

#include <algorithm>

#include "support/hash.hpp"

namespace workbook {

FolderContents read_files_below(const fs::path& folder, const std::vector<std::string>& endings) {
  FolderContents files;
  for (const fs::path& file : list_files_below(folder)) {
    if (std::count(endings.begin(), endings.end(), file.extension()) == 0) continue;
    files[file.lexically_relative(folder)] = read_file(file);
  }
  return files;
}

void mirror(const fs::path& folder, const FolderContents& files, const std::string& except) {
  for (const auto& [path, bytes] : files) update_file(folder / path, bytes);
  for (const fs::path& file : list_files_below(folder)) {
    const fs::path path = file.lexically_relative(folder);
    if (!files.contains(path) && *path.begin() != except) fs::remove(file);
  }
}

std::string hash_of_files(const FolderContents& files) {
  std::string hashes;
  for (const auto& [path, bytes] : files) hashes += path + hash_of(bytes);
  return hash_of(hashes);
}

}  // namespace workbook
