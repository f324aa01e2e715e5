// A course's pages tell students to run ./workbook, and a course of one's own has no such file. So its
// export brings the workbook's sources, in a folder that cannot clash with the course's own files.
#pragma once

#include <map>
#include <string>

#include "literate/course.hpp"

namespace workbook {

constexpr const char* workbook_copy_folder = ".workbook";

/// Adds a launcher, the sources and a README to an export's files, each unless it is among them.
void add_workbook_copy(const Course& course, std::map<std::string, std::string>& files);

}  // namespace workbook
