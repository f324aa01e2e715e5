// Runs a program for a person to watch. Its stdout is ours, and everything else goes to stderr.
#pragma once

#include <string>
#include <vector>

#include "literate/course.hpp"
#include "support/backend.hpp"
#include "support/error.hpp"

namespace workbook {

struct RunRequest {
  WantedBackend backend;
  bool profile;
  std::vector<std::string> arguments;
};

/// Runs in a folder under build/ that holds the lesson's data, within the lesson's limits.
Exit run_lesson(const Course& course, const LessonName& name, const RunRequest& request);

/// Runs any CUDA file in the current folder, unless it is a lesson of the course at `root`.
Exit run_file(const fs::path& root, const fs::path& file, const RunRequest& request);

}  // namespace workbook
