// What the student's commands and `watch` have in common: choosing an exercise, and telling the
// student about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/assessment.hpp"
#include "messages/study_phrases.hpp"
#include "study/workspace.hpp"
#include "support/pen.hpp"

namespace workbook {

struct CheckOptions {
  std::optional<Seed> seed;
  bool threads = false;  ///< Draw who touches each array of the first case, whatever the verdict.
  std::optional<std::size_t> only_case{};  ///< From 1. Such a check decides nothing.
  bool verbose = false;
  bool profile = false;
  fs::path replay_viewer{};  ///< Empty for no replay.
};

struct CheckReport {
  Exit exit = Exit::ok;
  bool done = false;  ///< A pass on a GPU leaves an exercise with budgets undone.
  std::string text;
};

class Tutor {
 public:
  /// `invocation` is what the student types for `workbook`. The exercises are shown in
  /// `language`, unless that is empty. Throws if there are none.
  Tutor(const Course& course, std::string invocation, const std::string& language);

  const std::vector<Exercise>& exercises() const { return exercises_; }
  Workspace& workspace() { return workspace_; }
  const Workspace& workspace() const { return workspace_; }
  const Pen& pen() const { return pen_; }

  /// The exercise with this id. With none it is the one saved last, and throws if there is none.
  const Exercise& choose(const std::string& id) const;

  /// The exercise with this id. With none it is the next to do, or null if all have passed.
  const Exercise* choose_next(const std::string& id) const;

  /// The first that has not passed, looking from `from` to the end and then from the beginning.
  const Exercise* next_to_do(const Exercise* from) const;

  /// A command to type, such as "./workbook exercise hint 3a".
  std::string command(const std::string& words) const;

  /// The answer's path, as the student would type it.
  std::string file_of(const Exercise& exercise) const;

  std::string describe_task(const Exercise& exercise) const;

  /// A bar, and how many of `exercises` have passed.
  std::string describe_progress(const std::vector<Exercise>& exercises) const;

  /// The hints so far, and one more.
  std::string hint(const Exercise& exercise);

  /// Checks the student's file, and notes the verdict. Throws if there is no file.
  CheckReport check(const Exercise& exercise, const Runner& runner, const CheckOptions& options);

 private:
  const Exercise* saved_last() const;
  std::string close_verdict(const Exercise& exercise, const Answer& answer,
                            const Assessment& assessment, const CheckOptions& options);

  Course course_;
  std::string invocation_;
  std::vector<Exercise> exercises_;
  Workspace workspace_;
  Pen pen_;
};

}  // namespace workbook
