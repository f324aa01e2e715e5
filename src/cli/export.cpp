#include <fmt/core.h>

#include "classroom/students_copy.hpp"
#include "cli/commands.hpp"

namespace workbook {

Exit export_command(const Invocation& invocation, const ExportOptions& options) {
  const Course course = open_course(invocation.course);
  const CourseFiles files = make_students_copy(course, options.last_chapter);
  write_students_copy(course, files, options.folder);
  const Course copy = open_course(options.folder);
  fmt::print("{} has no solutions. Chapters: {}, lessons: {}, exercises: {}.\n", options.folder,
             copy.chapters.size(), copy.lessons.size(), list_exercises(copy).size());
  return Exit::ok;
}

}  // namespace workbook
