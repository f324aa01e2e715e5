#include "cli/commands.hpp"
#include "driver/exercise_toolchain.hpp"
#include "exercise/verify.hpp"

namespace workbook {

Exit exercise_verify_command(const Arguments& arguments) {
  const Course course = open_course(arguments.course);
  return verify_exercises(
      course, select_exercises(course, arguments.words),
      exercise_toolchain(course, wanted_backend(arguments.backend)),
      {arguments.seed.value_or(fresh_seed()), arguments.verbose, arguments.jobs});
}

}  // namespace workbook
