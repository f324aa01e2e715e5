#pragma once

#include <optional>

#include "exercise/example.hpp"
#include "judge/assessment.hpp"

namespace workbook {

struct ExampleRun {
  Example example;
  /// Set if the solution fails the case. Its threads would then mislead, so the example has none.
  std::optional<Assessment> failure;
};

/// The fingerprint of as much of an example as this runner can make: a GPU traces no threads.
ExampleFingerprint within_reach_of(const Runner& runner, ExampleFingerprint fingerprint);

/// Draws the checker's first case that is small enough. On the simulator it also runs the solution,
/// if there is one, to see which threads touch each element.
ExampleRun run_example(const Runner& runner, const Exercise& exercise,
                       const ExampleFingerprint& fingerprint);

}  // namespace workbook
