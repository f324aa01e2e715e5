// The places where a page's scripts put an editor; src/web/protocol.js lists them. Each holds
// something that stays true for a reader whose browser runs no script.
#pragma once

#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "literate/lesson.hpp"
#include "weave/page.hpp"

namespace workbook {

/// The names of the two pages that belong to no lesson or exercise.
struct RunPages {
  std::string playground;
  std::string progress;         ///< Empty if the course has no exercises.
  bool is_translation = false;  ///< It shares the scripts of the site above it.
};

/// The editor, with the starter in it.
Html view_exercise_panel(const Page& page, const Exercise& exercise, const RunPages& pages);

/// "Edit and run", or why this lesson has none.
void add_lesson_panel(Page& page, const Lesson& lesson, const RunPages& pages);

struct PlaygroundExample {
  std::string title;
  std::string code;
};

Page weave_playground(const RunPages& pages, const std::vector<PlaygroundExample>& examples);

Page weave_progress(const RunPages& pages);

/// What the front page opens with. `first` is null if the course has no exercises.
Html view_invitation(const RunPages& pages, const Exercise* first);

}  // namespace workbook
