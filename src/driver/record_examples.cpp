#include "driver/record_examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "driver/exercise_runner.hpp"
#include "judge/example_run.hpp"
#include "judge/feedback.hpp"
#include "record/example_store.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {

Exit record_examples(const Course& course, const std::vector<ExerciseName>& names,
                     const std::string& machine, bool again) {
  if (names.empty()) return Exit::ok;
  const ProcessRunner runner = exercise_runner(course, Backend::sim);
  std::atomic<std::size_t> recorded = 0;
  const auto record = [&](const ExerciseName& name) {
    const Exercise exercise = load_exercise(course, name);
    const ExampleFingerprint wanted = fingerprint_example(exercise, course);
    const fs::path file = example_file(course.root / "figures", machine, name);
    const std::optional<Example> old = again ? std::nullopt : load_example(file);
    if (old && is_current(*old, wanted)) return Exit::ok;
    const ExampleRun run = run_example(runner, exercise, wanted);
    if (run.failure) {
      to_stderr(error_at({name.path()}, "its solution fails, so its example is not recorded") +
                '\n' + describe_assessment(*run.failure));
      return run.failure->compiled ? Exit::failed : Exit::bad_input;
    }
    save_example(file, run.example);
    ++recorded;
    return Exit::ok;
  };

  std::vector<Exit> exits(names.size(), Exit::bad_input);
  for_each_in_parallel(names.size(), 0, [&](std::size_t i) {
    try {
      exits[i] = record(names[i]);
    } catch (const Error& error) {
      to_stderr(std::string(trim(error.what())) + '\n');
    }
  });
  fmt::print(stderr, "Recorded the examples of {} in figures/{}.\n", counted(recorded, "exercise"),
             machine);
  return *std::max_element(exits.begin(), exits.end());
}

}  // namespace workbook
