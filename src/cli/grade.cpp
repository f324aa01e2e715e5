#include <fmt/core.h>

#include "classroom/gradebook.hpp"
#include "cli/commands.hpp"
#include "driver/exercise_toolchain.hpp"
#include "support/text.hpp"

namespace workbook {

Exit grade_command(const Invocation& invocation, const GradeOptions& options) {
  const Course course = open_course(invocation.course);
  const std::vector<ExerciseName> exercises = list_exercises(course);
  const fs::path folder = (fs::weakly_canonical(fs::absolute(options.folder)) / "").parent_path();
  const fs::path output = options.output.empty() ? course.root / "build/grades" / folder.filename()
                                                 : fs::absolute(options.output);
  const std::vector<Submission> submissions = read_submissions(folder, output, exercises);
  Exit exit = Exit::ok;
  for (const Submission& submission : submissions) {
    for (const std::string& note : submission.notes) fmt::print(stderr, "{}\n", as_one_line(note));
    if (!submission.notes.empty()) exit = Exit::failed;
  }
  if (options.assignment.empty()) {
    fmt::print(stderr, "With no --assignment, each exercise that anyone answered is 1 point.\n");
  }
  const Assignment assignment = options.assignment.empty()
                                    ? assignment_answered(submissions, exercises)
                                    : load_assignment(course, options.assignment);
  const Toolchain toolchain = exercise_toolchain(course, options.judging.backend);
  const Seed seed = options.judging.seed.value_or(fresh_seed());
  const std::string conditions = fmt::format("on {}, with --seed {}", toolchain.machine, seed);
  fs::create_directories(output);  // Fails now, not after the wait.
  fmt::print(stderr, "Grading {}. This runs students' code, and is no sandbox.\n", conditions);
  write_gradebook(output, assignment,
                  grade_submissions(course, assignment, submissions, toolchain, seed, options.jobs),
                  "Checked " + conditions);
  fmt::print("The marks are in {}, and each student's feedback is beside it.\n",
             as_typed(output / "grades.csv"));
  if (exit != Exit::ok)
    fmt::print(stderr, "Some files were not graded: see the notes in grades.csv.\n");
  return exit;
}

}  // namespace workbook
