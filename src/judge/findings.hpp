// The simulator's reports, read back as data and fitted to a student. They come out of the student's
// own process, so reading them never throws.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exercise/reason.hpp"
#include "judge/words.hpp"
#include "messages/finding.hpp"

namespace workbook {

/// The findings, less what a student cannot act on: where `harness_file` allocated an array, and a
/// setting that the judge fixes. Nothing if the log is none that the simulator could have written.
std::optional<std::vector<messages::Finding>> read_findings(std::string_view log,
                                                            const std::string& harness_file);

/// Likewise for the warnings, each with its place. They fail no case, so a damaged one is dropped.
Sentences read_warnings(std::string_view log, const std::string& harness_file);

/// Nothing for the compiler's kinds, which no run reports.
std::optional<Reason> reason_for(messages::FindingKind kind);

}  // namespace workbook
