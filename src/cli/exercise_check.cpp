#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/exercise_runner.hpp"
#include "driver/installation.hpp"
#include "study/tutor.hpp"

namespace workbook {

CheckOptions check_options_for(const ExerciseCheckOptions& options) {
  if ((options.profile || options.replay) && options.judging.backend == Backend::gpu) {
    throw Error(in_words(phrase::options_need_simulator));
  }
  return {options.judging.seed, options.threads,
          options.only_case,    options.verbose,
          options.profile,      options.replay ? installation().site / "static" : ""};
}

Exit exercise_check_command(const Invocation& invocation, const ExerciseCheckOptions& options) {
  const Course course = open_course(invocation.course);
  Tutor tutor(course, invocation.as_typed, invocation.language);
  const Exercise& exercise = tutor.choose(options.id);
  const std::string& id = exercise.name.id;
  const auto runner = exercise_runner(course, options.judging.backend);
  const CheckReport report = tutor.check(exercise, runner, check_options_for(options));
  fmt::print("{}", report.text);
  if (report.exit == Exit::failed && !exercise.hints.empty()) {
    fmt::print("{}\n", in_words({phrase::for_a_hint, {{"command", tutor.command("hint " + id)}}}));
  }
  if (report.exit == Exit::failed && !options.replay && runner.simulated()) {
    fmt::print("{}\n", in_words({phrase::to_watch_it_run,
                                 {{"command", tutor.command("check " + id + " --replay")}}}));
  }
  if (!report.done) return report.exit;
  fmt::print("{}", tutor.describe_progress(tutor.exercises()));
  if (const Exercise* const next = tutor.next_to_do(&exercise)) {
    fmt::print("{}\n", in_words({phrase::next_command,
                                 {{"command", tutor.command("start " + next->name.id)}}}));
  }
  return Exit::ok;
}

}  // namespace workbook
