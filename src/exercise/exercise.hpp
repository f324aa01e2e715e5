// One file holds all of an exercise, so that its starter, solution, page and tests cannot drift
// apart. docs/writing-exercises.md describes the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exercise/catalogue.hpp"
#include "exercise/reason.hpp"
#include "literate/architecture.hpp"
#include "literate/source.hpp"

namespace workbook {

/// The size of the largest file that is taken for a student's answer.
constexpr std::size_t largest_answer = mebibyte;

/// Lines of an exercise's file, each with its number there.
using Excerpt = std::vector<Line>;

/// The text, with no blank line at either end or after another.
std::string text_of(const Excerpt& excerpt);

/// The text, padded so that each line keeps its number.
std::string text_in_place(const Excerpt& excerpt);

enum class ExerciseKind { write, debug, optimise };

/// As an exercise's file spells it.
std::string name_of(ExerciseKind kind);

struct WrongAnswer {
  int line = 0;
  std::optional<Reason> reason;  ///< Nothing if any will do.
  std::string code;
};

struct Exercise {
  ExerciseName name;
  ExerciseKind kind = ExerciseKind::write;
  std::string title;
  int title_line = 0;
  Excerpt task;
  std::vector<Excerpt> hints;
  Excerpt starter;
  std::optional<Reason> starter_reason;  ///< Why it must fail, unless any will do.
  Excerpt solution;                      ///< Empty in a students' copy of the course.
  Excerpt explanation;
  std::vector<WrongAnswer> wrong_answers;
  Excerpt harness;
  Excerpt checker;
  Excerpt hidden;                   ///< Makes the cases that students do not get.
  bool lacks_hidden_cases = false;  ///< It has some, but this is a students' copy.
  int time_limit = 10;              ///< Seconds of processor time for one case.
  std::optional<Architecture> architecture;

  /// In a translation: what to show for each note that the checker may give a case.
  std::map<std::string, std::string> case_notes;

  /// The exercise's file with the starter in place of the solution, and no wrong answers or
  /// hidden cases.
  std::string students_copy;
  std::string graders_copy;  ///< The same with the hidden cases.
};

Exercise parse_exercise(const ExerciseName& name, std::string_view bytes);
Exercise load_exercise(const Course& course, const ExerciseName& name);
std::vector<Exercise> load_exercises(const Course& course,
                                     const std::vector<std::string>& ids = {});

/// Where a mistake of the checker is reported.
Place place_of_checker(const Exercise& exercise);

/// The checker as a C++ file, whose messages name the lines of the exercise's file. It lacks the
/// hidden cases, so it may be published.
std::string checker_source(const Exercise& exercise);
std::string checker_source_with_hidden(const Exercise& exercise);

}  // namespace workbook
