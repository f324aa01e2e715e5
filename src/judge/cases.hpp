// What a checker asks of an answer. The expected values stay in this process: a student's program
// is sent only its arguments.
#pragma once

#include <cstddef>
#include <map>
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
  bool accepts_value(long double actual, std::size_t i) const;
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
  bool requires_shared_work = false;
  bool allows_host_work = false;
  bool is_largest = false;
  bool is_hidden = false;  ///< Hidden cases come after the others.
  double weight = 1;
};

/// The case with the most elements, in which the ways of answering differ most.
std::size_t largest_case(const std::vector<TestCase>& cases);

/// Reads what wb/exercise/checker.hpp prints. Mistakes are blamed on `checker`. A case's note
/// is shown as `translations` has it, if that does.
std::vector<TestCase> read_cases(std::string_view printed, const Place& checker,
                                 const std::map<std::string, std::string>& translations = {});

/// What the simulator is to do besides running a case.
struct Probe {
  std::optional<std::size_t> traced{};  ///< The operand whose accesses are listed.
  bool skips_launches = false;
  bool records_replay = false;
};

/// What wb/exercise/harness.cuh reads.
std::string request_for(const TestCase& test, const Probe& probe);

}  // namespace workbook
