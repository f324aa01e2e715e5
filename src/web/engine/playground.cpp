// Any CUDA program, as `workbook run --profile FILE.cu` would run it on the simulator.
#include <algorithm>

#include "record/run_files.hpp"
#include "support/text.hpp"
#include "web/engine/counters.hpp"
#include "web/engine/free_run.hpp"
#include "web/engine/pictures.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

/// A page has no command line, so a line such as `// flags: -arch=sm_80` stands for one. Only the
/// options that make sense for a single file are taken from it.
std::vector<std::string> flags_for(const std::string& code) {
  std::vector<std::string> flags{"-O1"};
  for (const std::string& line : split_lines(code)) {
    if (!line.starts_with("// flags: ")) continue;
    for (const std::string& flag : split(line, " ")) {
      if (flag.starts_with("-arch=") || (flag.starts_with("-D") && flag != "-D"))
        flags.push_back(flag);
    }
    break;
  }
  return flags;
}

}  // namespace

Response run_playground(const Json& request, Computer& computer) {
  constexpr int seconds = 20;
  const std::string file = playground_file;
  const std::string code = source_text(file, request.at("code").get<std::string>());
  Response response;
  Annotator annotator(response, file);
  const std::optional<std::string> program =
      compile_and_report(computer, flags_for(code), file, {{file, code}}, annotator, response);
  if (!program) return response;

  const bool wants_replay = request.value("replay", false);
  Job job{.program = *program, .seconds = seconds};
  if (wants_replay) ask_for_replay(job);
  const Simulation run = simulate(computer, job, steps_in_a_free_run, Counting::on);
  const std::vector<messages::Finding> findings = findings_of(run);
  const Ending& ending = run.result.ending;
  if (!findings.empty()) {
    response.conclude(Outcome::bad, {phrase::ran_with_faults, {{"count", findings.size()}}});
  } else if (!ending.is_clean()) {
    response.conclude(Outcome::bad, describe_ending(ending));
  } else {
    response.conclude(Outcome::good, phrase::ran_cleanly);
  }

  for (std::size_t i = 0; i < std::min(findings.size(), most_findings); ++i) {
    annotator.add_finding(findings[i]);
  }
  if (!findings.empty() && !ending.is_clean()) annotator.add_fault(fault_of_ending(ending));
  add_warnings_of(run, annotator, response);
  const std::string printed = settled_output(run.result.printed);
  if (printed.empty()) response.add_text(in_words(phrase::printed_nothing));
  if (!printed.empty()) response.add_console(phrase::printed_output, printed);
  add_written_pictures(run.result.files, response);
  if (wants_replay) {
    const auto read = [&](const std::string& name) { return name == file ? code : ""; };
    response.add_replay(in_words({phrase::replay_of_file, {{"file", file}}}),
                        read_replay(run.trace, read));
  }
  add_counters(run.counters, file, code, response);
  return response;
}

}  // namespace workbook::web
