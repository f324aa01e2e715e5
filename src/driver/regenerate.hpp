#pragma once

#include <optional>
#include <string>
#include <vector>

#include "literate/course.hpp"
#include "support/backend.hpp"
#include "support/error.hpp"

namespace workbook {

/// Which machine to record, and how to reach it.
struct Recording {
  std::string machine;  ///< Its folder in figures/; by default named after the GPU.
  std::optional<std::size_t> device;
  std::string launcher;
  int jobs = 4;  ///< For the launcher.
};

/// Records the lessons and exercises named, or `all`, or else those that need it or that an earlier
/// run left undone. Reports noisy timings, and the claims that fail on this machine. Only the
/// simulator records exercises' examples.
Exit regenerate(const Course& course, const std::vector<std::string>& ids, bool all,
                WantedBackend backend, const Recording& recording);

}  // namespace workbook
