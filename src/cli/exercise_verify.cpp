#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "cli/commands.hpp"
#include "driver/exercise_runner.hpp"
#include "judge/proof.hpp"
#include "study/seed.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {

Exit exercise_verify_command(const Invocation& invocation, const ExerciseVerifyOptions& options) {
  const Course course = open_course(invocation.course);
  const std::vector<ExerciseName> names = select_exercises(course, options.ids);
  const ProcessRunner runner = exercise_runner(course, options.judging.backend);
  const Seed seed = options.judging.seed.value_or(fresh_seed());
  const std::string machine = in_english(runner.machine());
  fmt::print(stderr, "Verifying on {}, with seed {}.\n", machine, seed);

  std::mutex output;
  Exit worst = Exit::ok;
  std::size_t verified = 0;
  for_each_in_parallel(names.size(), options.jobs, [&](std::size_t i) {
    Exit exit = Exit::bad_input;
    std::string report;
    try {
      const Proof proof =
          prove_exercise(runner, load_exercise(course, names[i]), seed, options.verbose);
      exit = proof.holds() ? Exit::ok : Exit::failed;
      report = describe_proof(proof, names[i], options.verbose);
    } catch (const Error& error) {
      report = fmt::format("{}\nFAIL  {}\n", trim(error.what()), names[i].stem);
    }
    const std::lock_guard lock(output);
    to_stdout(report);
    worst = std::max(worst, exit);
    verified += exit == Exit::ok ? 1 : 0;
  });
  fmt::print("Verified {} of {} on {}.\n", verified, names.size(), machine);
  return worst;
}

}  // namespace workbook
