#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "cli/commands.hpp"
#include "exercise/briefing.hpp"
#include "messages/page_phrases.hpp"
#include "study/tutor.hpp"

namespace workbook {
namespace {

/// Only a person at a terminal is asked.
bool wants_it_spoiled(const Exercise& exercise) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return true;
  fmt::print(stderr, "{} [y/N] ",
             in_words({phrase::show_solution_anyway, {{"id", exercise.name.id}}}));
  const int key = std::getchar();
  return key == 'y' || key == 'Y';
}

}  // namespace

Exit exercise_solution_command(const Invocation& invocation, const ExerciseOptions& options) {
  const Tutor tutor(open_course(invocation.course), invocation.as_typed, invocation.language);
  const Exercise& exercise = tutor.choose(options.id);
  const messages::Argument hint{"command", tutor.command("hint " + exercise.name.id)};
  if (exercise.solution.empty()) {
    throw Error(in_words({phrase::solution_is_withheld, {{"id", exercise.name.id}, hint}}));
  }
  const bool has_passed = tutor.workspace().standing(exercise) >= Standing::changed;
  fmt::print("{}", has_passed || wants_it_spoiled(exercise)
                       ? solution_file(exercise)
                       : in_words({phrase::for_a_hint, {hint}}) + '\n');
  return Exit::ok;
}

}  // namespace workbook
