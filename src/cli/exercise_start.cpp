#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_start_command(const Invocation& invocation, const ExerciseOptions& options) {
  Tutor tutor(open_course(invocation.course), invocation.as_typed);
  const Exercise* const exercise = tutor.choose_next(options.id);
  if (exercise == nullptr) {
    fmt::print("{}", tutor.describe_progress(tutor.exercises()));
    return Exit::ok;
  }
  const bool is_new = tutor.workspace().start(*exercise);
  fmt::print("{}\nEdit {}{}\nThen: {}\n", tutor.describe_task(*exercise),
             tutor.pen()(Ink::bold, tutor.file_of(*exercise)),
             is_new ? "" : ", which is as you left it",
             tutor.command("check " + exercise->name.id));
  return Exit::ok;
}

}  // namespace workbook
