#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/exercise_runner.hpp"
#include "study/watch.hpp"

namespace workbook {

Exit exercise_watch_command(const Invocation& invocation, const ExerciseCheckOptions& options) {
  const Course course = open_course(invocation.course);
  Tutor tutor(course, invocation.as_typed, invocation.language);
  const Exercise* const first = tutor.choose_next(options.id);
  if (first == nullptr) {
    fmt::print("{}", tutor.describe_progress(tutor.exercises()));
  } else {
    watch_exercises(tutor, *first, exercise_runner(course, options.judging.backend),
                    check_options_for(options));
  }
  return Exit::ok;
}

}  // namespace workbook
