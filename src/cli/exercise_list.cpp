#include <fmt/format.h>

#include "classroom/assignment.hpp"
#include "cli/commands.hpp"
#include "exercise/briefing.hpp"
#include "study/tutor.hpp"
#include "support/columns.hpp"
#include "support/json.hpp"

namespace workbook {
namespace {

void print_exercises_as_json(const Tutor& tutor, const std::vector<Exercise>& exercises,
                             const Assignment& assignment) {
  Json list = Json::array();
  for (const Exercise& exercise : exercises) {
    Json entry{{"id", exercise.name.id},
               {"title", plain_text(exercise.title)},
               {"chapter", exercise.name.chapter},
               {"kind", name_of(exercise.kind)},
               {"state", name_of(tutor.workspace().standing(exercise))},
               {"file", tutor.file_of(exercise)}};
    if (!assignment.items.empty()) entry["points"] = assignment.items[list.size()].points;
    list.push_back(entry);
  }
  fmt::print("{}", to_text(list));
}

std::string describe_standing(Standing standing) {
  if (standing == Standing::unopened) return "";
  if (standing == Standing::started) return in_words(phrase::listed_as_started);
  return in_words(standing == Standing::changed ? phrase::listed_as_changed
                                                : phrase::listed_as_passed);
}

void print_exercises(const Tutor& tutor, const std::vector<Exercise>& exercises,
                     const Assignment& assignment) {
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    const Exercise& exercise = exercises[i];
    const Standing standing = tutor.workspace().standing(exercise);
    const std::string state = aligned_left(describe_standing(standing), 7);
    if (i > 0 && exercise.name.chapter != exercises[i - 1].name.chapter) fmt::print("\n");
    fmt::print("{}  {:4} {} {}{}\n",
               standing == Standing::passed ? tutor.pen()(Ink::green, state) : state,
               exercise.name.id, aligned_left(describe_kind(exercise.kind), 18),
               plain_text(exercise.title),
               assignment.items.empty() ? "" : fmt::format(" [{:g}]", assignment.items[i].points));
  }
  fmt::print("\n{}", tutor.describe_progress(exercises));
  for (const Exercise& exercise : exercises) {
    if (tutor.workspace().standing(exercise) == Standing::passed) continue;
    return fmt::print("{}\n",
                      in_words({phrase::next_command,
                                {{"command", tutor.command("watch " + exercise.name.id)}}}));
  }
}

}  // namespace

Exit exercise_list_command(const Invocation& invocation, const ExerciseListOptions& options) {
  const Course course = open_course(invocation.course);
  if (options.assignment.empty() && list_exercises(course).empty()) {
    fmt::print("{}\n", options.json ? "[]" : in_words(phrase::nothing_to_list));
    return Exit::ok;
  }
  // JSON is for programs, so its titles are never translated.
  const Tutor tutor(course, invocation.as_typed, options.json ? "" : invocation.language);
  Assignment assignment;
  std::vector<Exercise> exercises = tutor.exercises();
  if (!options.assignment.empty()) {
    assignment = load_assignment(course, options.assignment);
    exercises.clear();
    for (const auto& item : assignment.items) exercises.push_back(tutor.choose(item.exercise.id));
  }
  (options.json ? print_exercises_as_json : print_exercises)(tutor, exercises, assignment);
  return Exit::ok;
}

}  // namespace workbook
