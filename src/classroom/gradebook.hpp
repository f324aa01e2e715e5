// Marks as files: for a spreadsheet, for each student, and for Gradescope.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/grading.hpp"

namespace workbook {

/// A quoted CSV field that a spreadsheet takes for no formula, and shows without loss.
std::string csv_text(const std::string& text);

std::string grades_as_csv(const Assignment& assignment, const std::vector<Grade>& grades);

/// grades.csv, and in feedback/ENTRY/ a student's feedback.txt, results.json and answers: bytes by
/// path. `conditions` says what the answers were checked on.
std::map<std::string, std::string> make_gradebook(const Assignment& assignment,
                                                  const std::vector<Grade>& grades,
                                                  const Message& conditions);

}  // namespace workbook
