// A student's files in my-work/. Nothing here replaces or removes one: a reset moves it aside.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "study/progress.hpp"

namespace workbook {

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

  /// Starts again. Returns where the old answer is kept, or nothing if it was the bare starter,
  /// or one of its `translations`.
  fs::path reset(const Exercise& exercise, const std::vector<std::string>& translations = {});

  Standing standing(const Exercise& exercise) const;

  /// These do as `Progress` does, and keep the result.
  void note_verdict(const Exercise& exercise, const std::string& code, bool passed);
  std::size_t take_hint(const Exercise& exercise);

 private:
  Progress read_progress() const;
  void write_progress(const Progress& progress) const;
  FileLock lock() const;

  fs::path folder_;
};

}  // namespace workbook
