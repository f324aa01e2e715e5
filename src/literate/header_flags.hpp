// A course's flags go to nvcc and to clang as they stand, so a header may be named in the spelling
// of either, or of the host compiler behind nvcc. Finding too much here costs a look at a file;
// finding too little leaves a record current that is not.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace workbook {

/// What flags add to a compile. Paths are absolute, or start at the course's folder.
struct HeaderFlags {
  std::vector<std::string> folders;  ///< From -I, -isystem and the like.
  std::vector<std::string> forced;   ///< From -include and the like, spelt as they were given.
  std::vector<std::string> option_files;
  std::multimap<std::string, std::string> macros;  ///< From -D, each with its text.
};

/// A path in a flag starts where the compiler runs, in build/<back end>/.
std::string path_in_flag(const std::string& path);

/// Adds what `flags` say to `found`.
void read_header_flags(const std::vector<std::string>& flags, HeaderFlags& found);

}  // namespace workbook
