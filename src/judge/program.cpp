#include "judge/program.hpp"

#include "judge/findings.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// The harness is named apart from the exercise's file, so that no message leads to the solution.
std::string whole_program(const Exercise& exercise, const Answer& answer) {
  return "#include <wb/exercise/harness.cuh>\n" + under_name(answer.path, answer.code) + "\n\n" +
         under_name("harness", text_of(exercise.harness)) +
         "void wb::harness::call_run(const Call& call) { wb::harness::invoke(::run, call); }\n";
}

Message remark_on(const Ending& ending, const std::string& log, const std::string& path) {
  using enum Ending::Kind;
  const messages::Argument file{"file", path};
  switch (ending.kind) {
    case exited:
      if (ending.is_clean() || !fails_in_harness(log)) return {};
      return {phrase::misfits_harness, {file}};
    case timed_out:
      return {phrase::compiler_timed_out, {file, {"limit", ending.limit}}};
    case flooded:
      return {phrase::compiler_flooded, {file, {"limit", ending.limit}}};
    case crashed:
    case used_its_time:
    case overfilled_a_file:
      break;
  }
  return {phrase::compiler_crashed, {file, {"cause", ending.cause}}};
}

}  // namespace

CompilerReport report_compilation(const Ending& ending, std::string_view log,
                                  const std::string& path) {
  const std::string text(trim(clean_output(log)));
  return {remark_on(ending, text, path), text};
}

bool fails_in_harness(const std::string& log) {
  for (const std::string& line : split_lines(log)) {
    if (line.find("undefined reference") != std::string::npos) return line.starts_with("harness:");
    if (line.find(": error") == std::string::npos) continue;
    return line.starts_with("harness:") || line.starts_with("harness(");
  }
  return false;
}

AnswerProgram::AnswerProgram(const Runner& runner, const Exercise& exercise, const Answer& answer)
    : runner_(runner), time_limit_(exercise.time_limit) {
  Compilation compilation = runner.compile(whole_program(exercise, answer), exercise.architecture);
  executable_ = std::move(compilation.executable);
  report_ = report_compilation(compilation.ending, compilation.log, answer.path);
}

Observation AnswerProgram::observe(const TestCase& test, const Probe& probe) const {
  return observe_together({&test, 1}, probe).front();
}

std::vector<Observation> AnswerProgram::observe_together(std::span<const TestCase> cases,
                                                         const Probe& probe) const {
  std::vector<std::string> requests;
  for (const TestCase& test : cases) requests.push_back(request_for(test, probe));
  const Execution execution = executable_->run(requests, time_limit_);
  const std::string harness = runner_.harness_file();
  std::vector<Observation> seen(cases.size(),
                                {.simulated = simulated(),
                                 .ending = execution.ending,
                                 .findings = read_findings(execution.findings, harness),
                                 .warnings = read_warnings(execution.warnings, harness),
                                 .printed = clean_output(execution.printed)});
  for (std::size_t i = 0; i < cases.size(); ++i) {
    seen[i].reply = read_reply(execution.replies.at(i), cases[i]);
  }
  return seen;
}

std::vector<TestCase> make_cases(const Runner& runner, const Exercise& exercise, Seed seed) {
  return read_cases(runner.run_checker(exercise, seed), place_of_checker(exercise),
                    exercise.case_notes);
}

}  // namespace workbook
