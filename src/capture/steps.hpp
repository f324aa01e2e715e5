// The rules that CMake runs for each lesson once it is compiled. They report on stderr.
#pragma once

#include "capture/attempt.hpp"
#include "support/error.hpp"

namespace workbook {

/// Keeps what the compiler and the sanitizer say for `capture_lesson`, which judges it.
void inspect_lesson(const BuildConfig& config, const LessonName& name);

/// Runs the lesson with the GPU to itself. A good record goes to the build's captures, and a failed
/// one to its failures, so that the last good one stays.
Exit capture_lesson(const BuildConfig& config, const LessonName& name);

/// Copies the lesson's capture into figures/.
void publish_lesson(const BuildConfig& config, const LessonName& name);

/// What `test_lesson` returns for CTest's SKIP_RETURN_CODE.
inline constexpr int skipped_test = 77;

/// Inspects and runs the lesson, keeping nothing. Returns an exit code.
int test_lesson(const BuildConfig& config, const LessonName& name);

}  // namespace workbook
