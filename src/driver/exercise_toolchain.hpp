#pragma once

#include "exercise/toolchain.hpp"
#include "literate/course.hpp"
#include "support/backend.hpp"

namespace workbook {

/// Resolves auto, gpu or sim for exercises. Here `auto` prefers the simulator, since only that finds
/// races and judges budgets. Throws if the back end cannot run.
Toolchain exercise_toolchain(const Course& course, WantedBackend backend);

}  // namespace workbook
