#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "classroom/assignment.hpp"
#include "classroom/pack.hpp"
#include "cli/commands.hpp"
#include "exercise/briefing.hpp"
#include "study/tutor.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string login_name() {
  const passwd* const user = getpwuid(getuid());
  if (user == nullptr) throw Error("say whose submission this is, with --name");
  return user->pw_name;
}

}  // namespace

Exit exercise_pack_command(const Invocation& invocation, const ExercisePackOptions& options) {
  const Course course = open_course(invocation.course);
  const Tutor tutor(course, invocation.as_typed);
  const Workspace& workspace = tutor.workspace();
  Assignment assignment{"submission", {}};
  if (!options.assignment.empty()) {
    assignment = load_assignment(course, options.assignment);
  } else {
    for (const Exercise& exercise : tutor.exercises()) {
      if (workspace.has(exercise.name)) assignment.items.push_back({exercise.name});
    }
  }
  std::map<std::string, std::string> answers;
  for (const Assignment::Item& item : assignment.items) {
    const Exercise& exercise = tutor.choose(item.exercise.id);
    const bool is_there = workspace.has(exercise.name);
    if (is_there) answers[exercise.name.id] = workspace.read(exercise.name);
    fmt::print("{}: {}\n", heading_of(exercise),
               !is_there                                          ? "MISSING"
               : workspace.standing(exercise) == Standing::passed ? "packed"
                                                                  : "packed, but has not passed");
  }
  if (answers.empty()) throw Error("nothing to pack. Begin with: " + tutor.command("start"));

  const std::string given = as_one_line(options.student);
  const std::string student = given.empty() ? login_name() : given;
  const fs::path file = workspace.folder() / name_of_pack(assignment.name, student);
  write_file(file, pack_submission(student, answers));
  fmt::print("\nHand in {}, which is signed \"{}\"{}.\n", as_typed(file), student,
             given.empty() ? " (--name changes that)" : "");
  return Exit::ok;
}

}  // namespace workbook
