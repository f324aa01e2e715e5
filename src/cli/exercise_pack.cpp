#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "classroom/assignment.hpp"
#include "classroom/pack.hpp"
#include "cli/commands.hpp"
#include "exercise/briefing.hpp"
#include "messages/page_phrases.hpp"
#include "study/tutor.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string login_name() {
  const passwd* const user = getpwuid(getuid());
  if (user == nullptr) throw Error(in_words(phrase::pack_lacks_name));
  return user->pw_name;
}

}  // namespace

Exit exercise_pack_command(const Invocation& invocation, const ExercisePackOptions& options) {
  const Course course = open_course(invocation.course);
  const Tutor tutor(course, invocation.as_typed, invocation.language);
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
    const auto news = !is_there ? phrase::answer_is_missing
                      : workspace.standing(exercise) == Standing::passed
                          ? phrase::answer_packed
                          : phrase::answer_packed_unpassed;
    fmt::print("{}\n", in_words({news, {{"exercise", heading_of(exercise)}}}));
  }
  if (answers.empty())
    throw Error(in_words({phrase::no_answer_to_pack, {{"command", tutor.command("start")}}}));

  const std::string given = as_one_line(options.student);
  const std::string student = given.empty() ? login_name() : given;
  const fs::path file = workspace.folder() / name_of_pack(assignment.name, student);
  write_file(file, pack_submission(student, answers));
  fmt::print("\n{}\n",
             in_words({given.empty() ? phrase::pack_signed_by_login : phrase::pack_written,
                       {{"file", as_typed(file)}, {"student", student}}}));
  return Exit::ok;
}

}  // namespace workbook
