// The compiler, compute-sanitizer and the simulator all report faults. Here their reports take one
// shape, and are held against the lesson's `// expect:` marks in one way. Only the reader of a tool's
// log looks at its words; after that, just a mark that quotes some does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "literate/lesson.hpp"
#include "support/error.hpp"

namespace workbook {

struct Finding {
  FindingKind kind;
  std::string text;  ///< In the tool's own words.
  std::vector<Place> places;
  bool is_worded_as_ours = false;  ///< The text begins `file:line: error: KIND`.

  /// To compute-sanitizer, a host or freed pointer is one more address outside every allocation.
  bool may_be_invalid_pointer = false;
};

/// nvcc's errors and warnings about the lesson's sources.
std::vector<Finding> read_compiler_log(std::string_view log, const Lesson& lesson);

/// One finding for each kind and place, where the log has one for each thread.
std::vector<Finding> read_sanitizer_log(std::string_view log, const Lesson& lesson);

/// The simulator's file of one JSON object per line.
std::vector<Finding> read_simulator_log(std::string_view log);

/// The lesson's marks that a back end's checker is to find.
std::vector<Expectation> expectations_for(const Lesson& lesson, Backend backend);

/// The lesson's marks that the compiler is to find.
std::vector<Expectation> compiler_expectations(const Lesson& lesson);

bool is_expected(const Finding& finding, const std::vector<Expectation>& marks);

/// A message for each of a tool's findings that no mark expects.
std::vector<std::string> unexpected_findings(const std::vector<Finding>& findings,
                                             const std::vector<Expectation>& marks,
                                             const std::string& tool, const Lesson& lesson);

/// A message for each mark that none of a tool's findings meets.
std::vector<std::string> unmet_expectations(const std::vector<Finding>& findings,
                                            const std::vector<Expectation>& marks,
                                            const std::string& tool);

}  // namespace workbook
