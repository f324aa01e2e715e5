#include "cli/commands.hpp"
#include "driver/run_program.hpp"

namespace workbook {

Exit run_command(const Arguments& arguments) {
  const WantedBackend wanted = wanted_backend(arguments.backend);
  if (arguments.profile && wanted == Backend::gpu) {
    throw Error("--profile prints the simulator's counters; on a GPU, use Nsight Compute");
  }
  const RunRequest request{arguments.profile ? Backend::sim : wanted, arguments.profile,
                           arguments.words};
  const fs::path file = arguments.target;
  if (file.extension() == ".cu" || fs::is_regular_file(file))
    return run_file(arguments.course, file, request);
  const Course course = open_course(arguments.course);
  const std::vector<LessonName> names = select_lessons(course, {arguments.target});
  if (names.size() > 1) {
    throw Error("section " + arguments.target + " has the lessons " + names.front().id + " to " +
                names.back().id + "; name one");
  }
  return run_lesson(course, names.front(), request);
}

}  // namespace workbook
