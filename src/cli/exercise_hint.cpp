#include <fmt/format.h>

#include "cli/commands.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_hint_command(const Invocation& invocation, const ExerciseOptions& options) {
  Tutor tutor(open_course(invocation.course), invocation.as_typed, invocation.language);
  fmt::print("{}", tutor.hint(tutor.choose(options.id)));
  return Exit::ok;
}

}  // namespace workbook
