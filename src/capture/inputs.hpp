// Ninja goes by dates, and `cp -p`, `mv` and `unzip` put new content under an old one. So no rule
// depends on a file of the user's. Each depends on a file in the build folder, which the steps here
// rewrite, at the start of every build, when the content that it stands for has changed.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "support/files.hpp"

namespace workbook {

/// All that was looked for to load a lesson, by path, with the bytes of what was found.
using LessonInputs = std::map<std::string, std::optional<std::string>>;

/// Notes in a lesson's build folder what it was made from.
void note_inputs(const fs::path& lesson_folder, const LessonInputs& inputs);

/// Rewrites lessons/ID/changed for each lesson whose inputs are no longer as noted.
void survey_lessons(const fs::path& course, const fs::path& build);

/// Rewrites the file `settings` if course.json has changed, come or gone.
void survey_settings(const fs::path& course, const fs::path& build);

}  // namespace workbook
