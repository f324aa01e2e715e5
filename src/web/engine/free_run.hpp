// What the playground and an edited lesson have in common: a program that no checker judges, which
// is compiled, run once, and reported on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "web/engine/annotator.hpp"
#include "web/engine/simulation.hpp"

namespace workbook::web {

/// A quarter of the terminal's, so that an endless kernel is named at its line well before the time
/// limit stops it without one.
constexpr long long steps_in_a_free_run = 500'000'000;

constexpr std::size_t most_findings = 20;

/// Shows the compiler's messages. If there is no program, that concludes the response.
std::optional<std::string> compile_and_report(Computer& computer, std::vector<std::string> flags,
                                              const std::string& file, const Files& files,
                                              Annotator& annotator, Response& response);

/// Refuses the request if the program has damaged the report of them.
std::vector<messages::Finding> findings_of(const Simulation& run);

/// The simulator's warnings, and ours if the program read a clock.
void add_warnings_of(const Simulation& run, Annotator& annotator, Response& response);

/// What is said first of a run that was stopped or that failed.
Message describe_ending(const Ending& ending);

}  // namespace workbook::web
