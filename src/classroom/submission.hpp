// Whatever a student hands in, reading it never throws.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/pack.hpp"
#include "exercise/catalogue.hpp"

namespace workbook {

struct Submission {
  std::string entry;                           ///< Its name in the folder. No two share one.
  std::string student;                         ///< The name that the student gave, or `entry`.
  std::map<std::string, std::string> answers;  ///< Normalised code, by exercise id.
  std::vector<std::string> notes;              ///< What the instructor should look into.
  bool is_readable = true;
};

/// Reads a packed file, or a folder that holds packed files or answers named by their ids.
Submission read_submission(const fs::path& path, const std::vector<ExerciseName>& exercises);

/// One for each entry of `folder` but what grading writes to `output`. Throws if there is none.
std::vector<Submission> read_submissions(const fs::path& folder, const fs::path& output,
                                         const std::vector<ExerciseName>& exercises);

}  // namespace workbook
