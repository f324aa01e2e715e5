#include <fmt/core.h>

#include "cli/commands.hpp"
#include "driver/exercise_toolchain.hpp"
#include "study/watch.hpp"

namespace workbook {

Exit exercise_watch_command(const Arguments& arguments) {
  const Course course = open_course(arguments.course);
  Tutor tutor(course, arguments.invocation);
  const Exercise* const first = tutor.choose_next(arguments.target);
  if (first == nullptr) {
    fmt::print("{}", tutor.describe_progress(tutor.exercises()));
  } else {
    watch_exercises(tutor, *first, exercise_toolchain(course, wanted_backend(arguments.backend)),
                    {arguments.seed, arguments.threads});
  }
  return Exit::ok;
}

}  // namespace workbook
