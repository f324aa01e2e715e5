#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "cli/commands.hpp"
#include "exercise/briefing.hpp"
#include "study/tutor.hpp"

namespace workbook {
namespace {

/// Only a person at a terminal is asked.
bool wants_it_spoiled(const Exercise& exercise) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return true;
  fmt::print(stderr, "You have not passed {} yet. Show the solution anyway? [y/N] ",
             exercise.name.id);
  const int key = std::getchar();
  return key == 'y' || key == 'Y';
}

}  // namespace

Exit exercise_solution_command(const Invocation& invocation, const ExerciseOptions& options) {
  const Tutor tutor(open_course(invocation.course), invocation.as_typed);
  const Exercise& exercise = tutor.choose(options.id);
  const std::string for_a_hint = "For a hint: " + tutor.command("hint " + exercise.name.id);
  if (exercise.solution.empty()) {
    throw Error("this copy of the course has no solution to " + exercise.name.id + ". " +
                for_a_hint);
  }
  const bool has_passed = tutor.workspace().standing(exercise) >= Standing::changed;
  fmt::print(
      "{}", has_passed || wants_it_spoiled(exercise) ? solution_file(exercise) : for_a_hint + '\n');
  return Exit::ok;
}

}  // namespace workbook
