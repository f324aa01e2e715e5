#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_start_command(const Invocation& invocation, const ExerciseOptions& options) {
  Tutor tutor(open_course(invocation.course), invocation.as_typed, invocation.language);
  const Exercise* const exercise = tutor.choose_next(options.id);
  if (exercise == nullptr) {
    fmt::print("{}", tutor.describe_progress(tutor.exercises()));
    return Exit::ok;
  }
  const bool is_new = tutor.workspace().start(*exercise);
  const std::string file = tutor.pen()(Ink::bold, tutor.file_of(*exercise));
  fmt::print(
      "{}\n{}\n{}\n", tutor.describe_task(*exercise),
      in_words({is_new ? phrase::edit_answer : phrase::edit_earlier_answer, {{"file", file}}}),
      in_words({phrase::then_check, {{"command", tutor.command("check " + exercise->name.id)}}}));
  return Exit::ok;
}

}  // namespace workbook
