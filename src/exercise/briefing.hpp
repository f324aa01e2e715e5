// An exercise's prose, for a terminal and for the comments of a student's file.
#pragma once

#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "support/pen.hpp"

namespace workbook {

/// Markdown without its fences, roles and escapes. Paragraphs are filled to `width`.
std::string plain_text(const Excerpt& prose, const Pen& pen = {}, std::size_t width = 97);
std::string plain_text(std::string_view paragraph, const Pen& pen = {});

/// Those of `lessons` to which the task links.
std::vector<LessonName> lessons_named_by(const Exercise& exercise, std::vector<LessonName> lessons);

/// What an exercise of this kind asks for, as in "Find the bug".
std::string describe_kind(ExerciseKind kind);

/// "3a Add two vectors"
std::string heading_of(const Exercise& exercise);

/// The task, the starter's code, and in a comment the harness that will call it.
std::string starter_file(const Exercise& exercise);

/// The explanation, and the solution's code.
std::string solution_file(const Exercise& exercise);

}  // namespace workbook
