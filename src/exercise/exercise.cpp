#include "exercise/exercise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "exercise/edits.hpp"
#include "literate/cells.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// In the order of ExerciseKind.
constexpr std::array<std::string_view, 3> exercise_kinds{"write", "debug", "optimise"};

/// The value that a students' copy gives to `hidden:`, so that nobody marks with it unawares.
constexpr std::string_view withheld = "withheld";

bool is_blank(const Line& line) {
  return trim(line.text).empty();
}

void append(Excerpt& excerpt, const Excerpt& more) {
  excerpt.insert(excerpt.end(), more.begin(), more.end());
}

/// Sorts the cells of one file into the parts of an exercise.
class ExerciseReader {
 public:
  ExerciseReader(const ExerciseName& name, const Source& source)
      : lines_(split_lines(source.text)), cells_(split_cells(source)) {
    exercise_.name = name;
  }

  Exercise read() {
    if (cells_.size() < 2 || cells_[1].key != "kind" || !cells_[0].code.empty()) {
      fail(1, "an exercise opens with `// %% kind: write`, or debug, or optimise");
    }
    copy_ = between(1, cells_[1].line);
    for (std::size_t i = 1; i < cells_.size(); ++i) take(i);
    if (text_of(exercise_.harness).empty()) fail(0, "it needs `// %% harness:`, with `run`");
    if (text_of(exercise_.checker).empty()) fail(0, "it needs `// %% checker:`, with `check`");
    if (!is_solved_) exercise_.solution.clear();
    for (const Cell& cell : cells_) {
      if (cell.key != "wrong") continue;
      exercise_.wrong_answers.push_back(
          {cell.line, reason_of(cell),
           apply_edits(text_in_place(exercise_.solution), cell, exercise_.name.path())});
    }
    exercise_.students_copy = exercise_.graders_copy = text_of(copy_);
    if (cells_.back().key == "hidden") {
      const std::string marker = "\n// %% hidden:";
      const std::string notice = marker + ' ' + std::string(withheld) + '\n';
      exercise_.students_copy += notice;
      exercise_.graders_copy +=
          exercise_.lacks_hidden_cases ? notice : marker + '\n' + text_of(exercise_.hidden);
    }
    return exercise_;
  }

 private:
  [[noreturn]] void fail(int line, const std::string& text) const {
    throw Error({exercise_.name.path(), line}, text);
  }

  Excerpt between(int first, int end) const {
    Excerpt excerpt;
    for (int number = first; number < end; ++number)
      excerpt.push_back({number, lines_[number - 1]});
    return excerpt;
  }

  std::optional<Reason> reason_of(const Cell& cell) const {
    const std::optional<Reason> reason = reason_named(cell.value);
    if (!reason && !cell.value.empty()) {
      fail(cell.line, "unknown reason '" + cell.value + "'; write " + names_of_reasons());
    }
    return reason;
  }

  void take(std::size_t index) {
    const Cell& cell = cells_[index];
    const int code_line = cell.line + 1 + static_cast<int>(cell.prose.size());
    const int end =
        index + 1 < cells_.size() ? cells_[index + 1].line : static_cast<int>(lines_.size()) + 1;
    const Excerpt code = between(code_line, end);
    if (cell.key == "solution") return take_solution(cell, code);
    if (cell.key == "starter") return take_starter(cell, cells_[index - 1], code);
    if (cell.key == "wrong") return forbid_code(cell);
    if (cell.key == "hidden") return take_hidden(cell, between(cell.line + 1, end));

    const bool is_bare = cell.key.empty();
    append(copy_, between(cell.line + (is_bare && copy_is_in_code_ ? 1 : 0), end));
    copy_is_in_code_ = is_bare || (cell.key == "kind" && !cell.code.empty());
    if (cell.key == "hint") {
      forbid_code(cell);
      exercise_.hints.push_back(cell.prose);
    } else if (cell.key == "harness" || cell.key == "checker") {
      Excerpt& part = cell.key == "harness" ? exercise_.harness : exercise_.checker;
      if (!part.empty()) fail(cell.line, "an exercise has one " + cell.key);
      part = between(cell.line + 1, end);
    } else if (cell.key == "kind" && index == 1) {
      take_task(cell);
      give(code);
    } else if (cell.key == "time-limit") {
      const double seconds = parse_number(cell.value).value_or(0);
      if (seconds < 1 || seconds > 3600) fail(cell.line, "a time limit is 1 to 3600 seconds");
      exercise_.time_limit = static_cast<int>(std::ceil(seconds));
      give(code);
    } else if (cell.key == "needs") {
      exercise_.architecture = architecture_named(cell.value);
      if (!exercise_.architecture || !exercise_.architecture->is_simulated()) {
        fail(cell.line, "an exercise may need an architecture that is simulated, such as sm_80");
      }
      give(code);
    } else if (is_bare) {
      give(between(cell.line + 1, end));
    } else {
      fail(cell.line, "unexpected `" + cell.key + ":`; write solution, starter, hint, wrong, " +
                          "harness, checker, hidden, needs or time-limit");
    }
  }

  void take_task(const Cell& cell) {
    const auto kind = std::find(exercise_kinds.begin(), exercise_kinds.end(), cell.value);
    if (kind == exercise_kinds.end()) fail(cell.line, "the kind is write, debug or optimise");
    exercise_.kind = static_cast<ExerciseKind>(kind - exercise_kinds.begin());
    if (exercise_.kind == ExerciseKind::optimise) exercise_.starter_reason = Reason::budget;
    const auto heading = std::find_if_not(cell.prose.begin(), cell.prose.end(), is_blank);
    if (heading == cell.prose.end() || !heading->text.starts_with("# ")) {
      fail(cell.line + 1, "the task opens with its title, as in `// # Add two vectors`");
    }
    exercise_.title = trim(heading->text.substr(2));
    exercise_.title_line = heading->number;
    exercise_.task.assign(heading + 1, cell.prose.end());
  }

  void take_solution(const Cell& cell, const Excerpt& code) {
    is_solved_ = true;
    append(exercise_.solution, code);
    append(exercise_.explanation, cell.prose);
    exercise_.explanation.push_back({cell.line, ""});
  }

  void take_starter(const Cell& cell, const Cell& previous, const Excerpt& blank_lines) {
    if (previous.key != "solution") fail(cell.line, "a starter follows the solution it stands for");
    forbid_code(cell);
    if (const std::optional<Reason> reason = reason_of(cell)) {
      if (exercise_.kind == ExerciseKind::optimise && reason != Reason::budget) {
        fail(cell.line, "the starter of an optimise exercise fails for its budget alone");
      }
      exercise_.starter_reason = reason;
    }
    const std::string& marker = lines_[cell.line - 1];
    const std::string indent = marker.substr(0, marker.find('/'));
    Excerpt code = cell.prose;
    for (Line& line : code) line.text = is_blank(line) ? "" : indent + line.text;
    append(code, blank_lines);
    append(exercise_.starter, code);
    if (!copy_is_in_code_) copy_.push_back({cell.line, indent + "// %%"});
    copy_is_in_code_ = true;
    append(copy_, code);
  }

  void take_hidden(const Cell& cell, const Excerpt& body) {
    if (&cell != &cells_.back()) fail(cell.line, "`hidden:` must be the last cell of the file");
    if (cell.value == withheld && cell.code.empty()) {
      exercise_.lacks_hidden_cases = true;
    } else if (cell.value.empty() && !cell.code.empty()) {
      exercise_.hidden = body;
    } else {
      fail(cell.line, "write `// %% hidden:` alone on its line, and `check_hidden` under it");
    }
  }

  void give(const Excerpt& code) {
    append(exercise_.starter, code);
    append(exercise_.solution, code);
  }

  void forbid_code(const Cell& cell) const {
    if (cell.code.empty()) return;
    fail(cell.code_line, "no code belongs under `" + cell.key + ":`; end it with a line `// %%`");
  }

  const std::vector<std::string> lines_;
  const std::vector<Cell> cells_;
  Exercise exercise_;
  Excerpt copy_;
  bool copy_is_in_code_ = false;  ///< A marker is then needless, and would point to the bug.
  bool is_solved_ = false;
};

}  // namespace

std::string text_of(const Excerpt& excerpt) {
  std::string text;
  bool after_gap = false;
  for (const Line& line : excerpt) {
    if (!is_blank(line)) text += (after_gap && !text.empty() ? "\n" : "") + line.text + '\n';
    after_gap = is_blank(line);
  }
  return text;
}

std::string text_in_place(const Excerpt& excerpt) {
  std::string text;
  int next = 1;
  for (const Line& line : excerpt) {
    text += std::string(line.number - next, '\n') + line.text + '\n';
    next = line.number + 1;
  }
  return text;
}

Exercise parse_exercise(const ExerciseName& name, std::string_view bytes) {
  return ExerciseReader(name, parse_source(name.path(), bytes)).read();
}

Exercise load_exercise(const Course& course, const ExerciseName& name) {
  return parse_exercise(name, read_file(course.root / name.path()));
}

std::vector<Exercise> load_exercises(const Course& course, const std::vector<std::string>& ids) {
  std::vector<Exercise> exercises;
  for (const ExerciseName& name : select_exercises(course, ids)) {
    exercises.push_back(load_exercise(course, name));
  }
  return exercises;
}

std::string name_of(ExerciseKind kind) {
  return std::string(exercise_kinds.at(static_cast<std::size_t>(kind)));
}

Place place_of_checker(const Exercise& exercise) {
  return {exercise.name.path(), exercise.checker.front().number};
}

std::string checker_source(const Exercise& exercise) {
  return under_name(exercise.name.path(), text_in_place(exercise.checker));
}

std::string checker_source_with_hidden(const Exercise& exercise) {
  if (exercise.hidden.empty()) return checker_source(exercise);
  return "#define WB_HIDDEN_CASES\n" + checker_source(exercise) +
         under_name(exercise.name.path(), text_in_place(exercise.hidden));
}

}  // namespace workbook
