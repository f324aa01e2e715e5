#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/scaffold.hpp"

namespace workbook {

Exit new_command(const Invocation& invocation, const NewOptions& options) {
  const Course course = open_course(invocation.course);
  fmt::print("Made {}\n", options.exercise
                              ? start_exercise(course, options.id, options.title).path()
                              : start_lesson(course, options.id, options.title).path());
  return Exit::ok;
}

}  // namespace workbook
