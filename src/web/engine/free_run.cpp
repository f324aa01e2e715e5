#include "web/engine/free_run.hpp"

#include <utility>

#include "judge/feedback.hpp"
#include "judge/findings.hpp"
#include "messages/site_phrases.hpp"

namespace workbook::web {

std::optional<std::string> compile_and_report(Computer& computer, std::vector<std::string> flags,
                                              const std::string& file, const Files& files,
                                              Annotator& annotator, Response& response) {
  flags.push_back(file);
  Build build = computer.compile(flags, files);
  // More than an exercise's verdict shows: a lesson's warnings must not hide its first error.
  constexpr std::size_t most_lines = 200;
  annotator.add_log(
      describe_compilation(report_compilation(build.ending, build.log, file), most_lines));
  if (!build.program.empty()) return std::move(build.program);
  response.conclude(Outcome::bad, phrase::does_not_compile);
  return std::nullopt;
}

std::vector<messages::Finding> findings_of(const Simulation& run) {
  std::optional<std::vector<messages::Finding>> findings = read_findings(run.findings, "");
  if (!findings) throw Refusal(phrase::program_damaged_report);
  return std::move(*findings);
}

void add_warnings_of(const Simulation& run, Annotator& annotator, Response& response) {
  annotator.add_warnings(read_warnings(run.warnings, ""), most_findings);
  if (run.read_clock) response.add_warning(in_words(phrase::simulated_clock));
}

Message describe_ending(const Ending& ending) {
  return std::get<Sentences>(fault_of_ending(ending).detail).front();
}

}  // namespace workbook::web
