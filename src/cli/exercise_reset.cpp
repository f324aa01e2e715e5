#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/terminal_language.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_reset_command(const Invocation& invocation, const ExerciseOptions& options) {
  const Course course = open_course(invocation.course);
  Tutor tutor(course, invocation.as_typed, invocation.language);
  const Exercise& exercise = tutor.choose(options.id);
  const fs::path backup =
      tutor.workspace().reset(exercise, starters_in_all_languages(course, exercise.name));
  fmt::print("{}\n", in_words({phrase::file_holds_starter, {{"file", tutor.file_of(exercise)}}}));
  if (!backup.empty())
    fmt::print("{}\n", in_words({phrase::version_is_kept, {{"file", as_typed(backup)}}}));
  return Exit::ok;
}

}  // namespace workbook
