// An answer may loop, flood or allocate without end, in the compiler as well as when it runs. Limits
// count processor time, so that a busy machine changes no mark. They are no sandbox.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "exercise/judge.hpp"
#include "exercise/toolchain.hpp"

namespace workbook {

struct Answer {
  std::string path;  ///< As messages spell it.
  std::string code;
};

/// Whether the first error in a log of clang, nvcc or the linker lies in the harness, which the
/// student cannot edit.
bool fails_in_harness(const std::string& log);

/// An answer, compiled with its exercise's harness. Several threads may run it at once.
class AnswerProgram {
 public:
  AnswerProgram(const Toolchain& toolchain, const Exercise& exercise, const Answer& answer);

  bool compiled() const { return compiled_; }
  bool simulated() const { return simulated_; }
  const std::string& compiler_log() const { return log_; }

  /// Runs one case in a fresh process, and traces the accesses to one operand if asked.
  Observation observe(const TestCase& test, std::optional<std::size_t> traced = {}) const;

  /// Runs the cases in one process, whose end, findings and output count for them all.
  std::vector<Observation> observe_together(std::span<const TestCase> cases,
                                            std::optional<std::size_t> traced = {}) const;

 private:
  ScratchFolder folder_;
  fs::path harness_;
  bool simulated_;
  int time_limit_;
  bool compiled_ = false;
  std::string log_;
};

}  // namespace workbook
