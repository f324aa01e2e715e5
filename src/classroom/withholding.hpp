// Which files stay out of a students' copy because they may hold a solution.
#pragma once

#include <vector>

#include "classroom/students_copy.hpp"

namespace workbook {

/// Takes such files out of `copy.files` and says why, or notes them if the course needs them.
/// `exercises` are all of the course's, since a later chapter's solution must not leave either.
void withhold_solutions(const Course& course, const std::vector<Exercise>& exercises,
                        StudentsCopy& copy);

/// Throws if an exercise's students' copy would still hold its solution. If nothing is marked as
/// that, only the checker can tell, so the starter is run.
void require_unsolved(const Exercise& exercise, const std::function<const Runner&()>& get_runner);

}  // namespace workbook
