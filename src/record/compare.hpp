// What differs between two machines' records of one lesson. The compare command and the site's
// hardware page both show this.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/evidence.hpp"
#include "record/noise.hpp"

namespace workbook {

struct Change {
  enum class Kind { record, claim, value, output };

  Kind kind;
  std::string name;  ///< Of the value or output, or a claim's condition.
  Likeness likeness;
  std::string a;  ///< What each machine has. For an output, what differs most.
  std::string b;
  std::optional<double> ratio{};  ///< Of two numbers: b over a.
  int line = 0;                   ///< Of a claim.
  std::string where{};            ///< Of that in its output, such as "row 2, Time (ms)".
};

/// The run from figures/ on that machine, or null.
const Run* run_on(const std::vector<Run>& runs, const std::string& machine);

/// Claims, then values, then outputs, less all that are the same. Records that are missing, stale or
/// skipped cannot be compared, and give one difference that says so.
std::vector<Change> compare_runs(const Lesson& lesson, const Run* a, const Run* b);

}  // namespace workbook
