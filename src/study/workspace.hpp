// A student's files in my-work/. Nothing here replaces or removes one: a reset moves it aside.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "exercise/exercise.hpp"

namespace workbook {

/// `changed` has passed, but the answer or the exercise has been edited since.
enum class Standing { unopened, started, changed, passed };

class Workspace {
 public:
  /// Throws if a newer workbook has kept the progress.
  explicit Workspace(const Course& course);

  const fs::path& folder() const { return folder_; }

  /// Where the answer is, or will be. It is found by its id, so it survives a change of title.
  fs::path file(const ExerciseName& name) const;
  bool has(const ExerciseName& name) const;

  /// The answer's normalised text. Throws if it cannot be read.
  std::string read(const ExerciseName& name) const;

  /// Writes the starter, unless there is an answer. True if it wrote.
  bool start(const Exercise& exercise);

  /// Starts again. Returns where the old answer is kept, or nothing if it was the bare starter.
  fs::path reset(const Exercise& exercise);

  Standing standing(const Exercise& exercise) const;

  /// A failure takes back only a pass of the same code, so that undoing an experiment restores it.
  void note_verdict(const Exercise& exercise, const std::string& code, bool passed);

  /// Returns how many of the exercise's hints have now been asked for.
  std::size_t take_hint(const Exercise& exercise);

 private:
  struct Note {
    std::size_t hints = 0;
    std::string passed_with = "-";  ///< A hash of the answer and of what it was checked by.
  };
  using Notes = std::map<std::string, Note>;

  Notes read_notes() const;
  void write_notes(const Notes& notes) const;
  FileLock lock() const;

  fs::path folder_;
};

}  // namespace workbook
