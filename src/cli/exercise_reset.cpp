#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_reset_command(const Invocation& invocation, const ExerciseOptions& options) {
  Tutor tutor(open_course(invocation.course), invocation.as_typed);
  const Exercise& exercise = tutor.choose(options.id);
  const fs::path backup = tutor.workspace().reset(exercise);
  fmt::print("{} holds the starter.\n", tutor.file_of(exercise));
  if (!backup.empty()) fmt::print("Your version is kept as {}\n", as_typed(backup));
  return Exit::ok;
}

}  // namespace workbook
