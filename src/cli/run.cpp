#include "cli/commands.hpp"
#include "driver/run_program.hpp"

namespace workbook {

Exit run_command(const Invocation& invocation, const RunOptions& options) {
  if (options.profile && options.backend == Backend::gpu) {
    throw Error("--profile prints the simulator's counters; on a GPU, use Nsight Compute");
  }
  const RunRequest request{options.profile ? Backend::sim : options.backend, options.profile,
                           options.program_arguments};
  const fs::path file = options.lesson;
  if (file.extension() == ".cu" || fs::is_regular_file(file))
    return run_file(invocation.course, file, request);
  const Course course = open_course(invocation.course);
  const std::vector<LessonName> names = select_lessons(course, {options.lesson});
  if (names.size() > 1) {
    throw Error("section " + options.lesson + " has the lessons " + names.front().id + " to " +
                names.back().id + "; name one");
  }
  return run_lesson(course, names.front(), request);
}

}  // namespace workbook
