#include <fmt/core.h>

#include "cli/commands.hpp"
#include "driver/exercise_toolchain.hpp"
#include "study/tutor.hpp"

namespace workbook {

Exit exercise_check_command(const Arguments& arguments) {
  const Course course = open_course(arguments.course);
  Tutor tutor(course, arguments.invocation);
  const Exercise& exercise = tutor.choose(arguments.target);
  const std::string& id = exercise.name.id;
  const CheckReport report =
      tutor.check(exercise, exercise_toolchain(course, wanted_backend(arguments.backend)),
                  {arguments.seed, arguments.threads});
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
