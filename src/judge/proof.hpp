// Proves that an exercise tells right from wrong, by trying the answers that its own file holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/assessment.hpp"

namespace workbook {

/// Whether an answer compiled and failed, and did so for `reason` if one is given.
bool fails_as_meant(const Assessment& assessment, std::optional<Reason> reason);

struct Proof {
  /// One answer of the exercise's file, and how it did.
  struct Trial {
    Message answer;
    int line = 0;
    Assessment assessment;
    bool as_meant = false;
    Message finding;  ///< What it showed, or else what it should have.
  };

  bool lacks_solution = false;
  std::vector<Trial> trials;

  bool holds() const;
};

/// The solution must pass and, on the simulator, the starter and each wrong answer must fail as
/// meant. Unless `every_case` is set, an answer stops at the first case that shows this.
Proof prove_exercise(const Runner& runner, const Exercise& exercise, Seed seed, bool every_case);

/// The verdict on each answer that went wrong, or if `verbose` on all, and then a line of summary.
std::string describe_proof(const Proof& proof, const ExerciseName& name, bool verbose);

}  // namespace workbook
