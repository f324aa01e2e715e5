#pragma once

#include <string>
#include <vector>

#include "literate/course.hpp"
#include "support/backend.hpp"
#include "support/error.hpp"

namespace workbook {

/// True of this project's own checkout alone: an installed tree and a students' copy have none.
bool has_tests_of_the_tool(const fs::path& course);

/// Runs CTest on the course's lessons and exercises, and for this project's course on the tool as
/// well. With `auto`, lessons are tested on the simulator and, where nvcc is installed, compiled
/// for the GPU; their runs are skipped if there is none.
Exit run_test_suites(const Course& course, WantedBackend backend,
                     const std::vector<std::string>& ctest_options);

}  // namespace workbook
