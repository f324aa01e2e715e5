// Only the simulator records examples, and a course may have been recorded before there were any.
// So an example counts as missing only on a machine that has others.
#pragma once

#include <vector>

#include "record/status.hpp"

namespace workbook {

/// What `find_shortfalls` finds of the lessons, and the same of the exercises' examples, by machine.
std::vector<Shortfall> find_all_shortfalls(const Course& course,
                                           const std::vector<Lesson>& lessons);

/// The examples of exercises that were deleted or renamed. Each one's place is its file.
std::vector<Shortfall> find_orphaned_examples(const Course& course);

}  // namespace workbook
