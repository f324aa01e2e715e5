// Whether a folder is current depends on what it holds. Ninja, Sphinx and browsers go by dates, so a
// file that is right already is never touched.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace workbook {

/// Bytes by relative path.
using FolderContents = std::map<std::string, std::string>;

/// The files whose names have one of these endings.
FolderContents read_files_below(const fs::path& folder, const std::vector<std::string>& endings);

/// Makes `folder` hold just these files. Its subfolder `except` is left alone.
void mirror(const fs::path& folder, const FolderContents& files, const std::string& except = "");

std::string hash_of_files(const FolderContents& files);

}  // namespace workbook
