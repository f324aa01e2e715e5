// The compiler reads a copy of the lesson that is rewritten only when the fingerprint changes. That
// is how a prose edit compiles nothing, and how a record always describes the code that ran.
#pragma once

#include "capture/build_config.hpp"

namespace workbook {

/// Brings the copy up to date, and notes what it was made from.
void stage_lesson(const BuildConfig& config, const LessonName& name);

/// The lesson as it was compiled.
Lesson load_staged(const BuildConfig& config, const LessonName& name);

/// Copies any CUDA file to `folder`/main.cu, and its own headers below `folder`, all normalised.
/// Returns the folder in which the compiler should look for those.
fs::path stage_file(const fs::path& file, const fs::path& folder);

}  // namespace workbook
