#include "cli/commands.hpp"
#include "driver/exercise_toolchain.hpp"
#include "exercise/verify.hpp"

namespace workbook {

Exit exercise_verify_command(const Invocation& invocation, const ExerciseVerifyOptions& options) {
  const Course course = open_course(invocation.course);
  return verify_exercises(
      course, select_exercises(course, options.ids),
      exercise_toolchain(course, options.judging.backend),
      {options.judging.seed.value_or(fresh_seed()), options.verbose, options.jobs});
}

}  // namespace workbook
