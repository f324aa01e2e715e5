// What a site holds so that its pages can check and run code. weave writes these files and the
// page's engine reads them, so both halves of the format are here. An exercise travels as its
// students' copy: a solution has a file of its own, and wrong answers never leave the course.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "literate/lesson.hpp"
#include "messages/message.hpp"

namespace workbook {

/// Bytes, by their path from the top of the site.
using RunFiles = std::map<std::string, std::string>;
using FetchFile = std::function<std::string(const std::string& path)>;

/// What messages call the program in the playground.
constexpr const char* playground_file = "program.cu";

/// From the top of the site, without an ending.
std::string page_of(const ExerciseName& name);

/// Holds `solution_file` of the exercise, if it has a solution. The `language` of the course's own
/// text may be left empty.
std::string solution_path(const std::string& id, const std::string& language = "");

/// The checker as WebAssembly, which the site's builder adds.
std::string checker_path(const std::string& id);

struct PublishedExercise {
  ExerciseName name;
  std::string students_copy;
  bool has_solution = false;
};

struct PublishedCourse {
  std::vector<std::string> flags;
  std::vector<PublishedExercise> exercises;  ///< In the order of the course.
};

void add_run_files(const std::vector<std::string>& flags, const std::vector<Exercise>& exercises,
                   RunFiles& files);
PublishedCourse fetch_course(const FetchFile& fetch);

/// Empty if the lesson can run in a page.
messages::Message why_not_in_a_page(const Lesson& lesson);

struct PublishedLesson {
  LessonName name;
  std::vector<std::string> flags;
  ReadFile read;  ///< Its sources and data. Data is fetched when it is read.
};

void add_run_files(const std::vector<std::string>& flags, const Lesson& lesson, RunFiles& files);
PublishedLesson fetch_lesson(const std::string& id, const FetchFile& fetch);

}  // namespace workbook
