// What a checker asks of an answer. The expected values stay in this process: a student's program
// is sent only its arguments.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge/elements.hpp"
#include "judge/words.hpp"
#include "support/error.hpp"

namespace workbook {

/// One argument of the harness's `run`.
struct Operand {
  enum class Role { input, output, update, number };

  Role role = Role::input;
  std::string name;
  Elements before;
  Elements after;
  int width = 0;  ///< Pixels in a row, or 0 for a plain array.
  int channels = 1;
  double absolute = 0;
  double relative = 0;
  bool on_host = false;

  bool is_on_device() const { return role != Role::number && !on_host; }

  /// Whether element `i` of `actual` is that of `after`, or within the tolerance of it.
  bool accepts(const Elements& actual, std::size_t i) const;
};

struct Budget {
  std::vector<std::string> counters;  ///< Their sum is limited.
  double limit = 0;
  bool is_ceiling = true;
};

struct TestCase {
  Message name;
  std::vector<Operand> operands;
  std::vector<Budget> budgets;
};

/// Reads what wb/exercise/checker.hpp prints. Mistakes are blamed on `checker`.
std::vector<TestCase> read_cases(std::string_view printed, const Place& checker);

/// What wb/exercise/harness.cuh reads. It can trace the accesses to one operand.
std::string request_for(const TestCase& test, std::optional<std::size_t> traced);

}  // namespace workbook
