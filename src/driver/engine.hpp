// CMake and Ninja decide what is out of date and do the work. This only starts them, and makes their
// output and exit codes ours.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "driver/target.hpp"
#include "support/error.hpp"

namespace workbook {

/// A configured build folder, held against other workbook commands.
class Engine {
 public:
  /// `definitions` tell the course project what to build.
  Engine(const fs::path& build, const Target& target, const std::vector<std::string>& definitions);
  Engine(const Course& course, const Target& target);

  /// Builds what it can. A failure to compile is bad input, and any other a failed check.
  Exit build(const std::vector<std::string>& targets);

  /// Builds `step-ID` for each lesson, less those that have failed in an earlier call.
  Exit build_each(const std::string& step, const std::vector<LessonName>& lessons);

  /// Compiles, inspects and runs lessons, and then takes `last_step`: "capture" or "figure".
  Exit run_lessons(const std::vector<LessonName>& lessons, const std::string& last_step);

  /// Makes the lessons run again, although nothing about them has changed.
  void forget_runs(const std::vector<LessonName>& lessons) const;

  const fs::path& folder() const { return build_; }
  BuildConfig config() const { return load_build_config(build_); }
  const std::set<std::string>& failed() const { return failed_; }

 private:
  fs::path build_;
  bool on_gpu_;
  int jobs_;
  FileLock lock_;
  std::set<std::string> failed_;
};

}  // namespace workbook
