#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/exercise_runner.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_check_command(const Invocation& invocation, const ExerciseCheckOptions& options) {
  const Course course = open_course(invocation.course);
  Tutor tutor(course, invocation.as_typed);
  const Exercise& exercise = tutor.choose(options.id);
  const std::string& id = exercise.name.id;
  const CheckReport report = tutor.check(exercise, exercise_runner(course, options.judging.backend),
                                         {options.judging.seed, options.threads});
  fmt::print("{}", report.text);
  if (report.exit == Exit::failed && !exercise.hints.empty()) {
    fmt::print("For a hint: {}\n", tutor.command("hint " + id));
  }
  if (!report.done) return report.exit;
  fmt::print("{}", tutor.describe_progress(tutor.exercises()));
  if (const Exercise* const next = tutor.next_to_do(&exercise)) {
    fmt::print("Next: {}\n", tutor.command("start " + next->name.id));
  }
  return Exit::ok;
}

}  // namespace workbook
