// A packed submission is JSON rather than an archive, so that it holds no paths, links or hidden
// bulk. The terminal and a page both write and read it, so nothing here touches a file.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace workbook {

constexpr std::size_t largest_pack = 16 * mebibyte;

struct Pack {
  std::string student;
  std::map<std::string, std::string> answers;  ///< Normalised code, by exercise id.
};

/// The file that `exercise pack` writes.
std::string pack_submission(const std::string& student,
                            const std::map<std::string, std::string>& answers);

/// Such as "week-1-Ada-Lovelace.json", which every system accepts as a name.
std::string name_of_pack(const std::string& assignment, const std::string& student);

/// Whether a file is meant as a packed submission, though it may be damaged.
bool looks_like_a_pack(std::string_view bytes);

/// Throws, naming `file`, unless all of it can be read.
Pack unpack_submission(std::string bytes, const std::string& file);

}  // namespace workbook
