#include "exercise/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "capture/stage.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr int compile_seconds = 60;
constexpr int gpu_start_seconds = 10;
constexpr std::size_t memory_limit = 2048 * mebibyte;
constexpr std::size_t file_limit = 64 * mebibyte;

/// A program that sleeps uses no processor time, so the clock ends it after this many limits.
constexpr int patience = 4;

/// Ample for a case of a million accesses, and it finds an endless kernel within a second.
constexpr const char* steps_for_a_block = "100000000";

Command limited(const std::vector<std::string>& arguments, const fs::path& folder, int seconds,
                bool limit_memory) {
  Command command{.arguments = {"prlimit", "--core=0", fmt::format("--fsize={}", file_limit),
                                fmt::format("--cpu={}:{}", seconds, seconds + 1)},
                  .folder = folder,
                  .environment = {{"TMPDIR", folder}},
                  .time_limit = static_cast<double>(patience * seconds),
                  .output_limit = mebibyte};
  if (limit_memory) command.arguments.push_back(fmt::format("--data={}", memory_limit));
  command.arguments.emplace_back("--");
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

std::optional<Fault> bad_end_of(const Outcome& outcome, const Command& command, int seconds) {
  using End = Outcome::End;
  if (outcome.succeeded()) return std::nullopt;
  const int signal = outcome.end == End::signalled ? outcome.code : 0;
  if (signal == SIGXCPU) {
    return Fault{"time-limit",
                 fmt::format("The program was stopped after {} s of processor time.", seconds)};
  }
  const char* const reason = outcome.end == End::timed_out                      ? "time-limit"
                             : outcome.end == End::flooded || signal == SIGXFSZ ? "flood"
                             : outcome.end == End::exited                       ? "early-exit"
                                                                                : "crash";
  return Fault{reason, "The program " + describe(outcome, command) + "."};
}

/// Empty unless the program left a plain file of a sensible size.
std::string left_behind(const fs::path& path) {
  try {
    return read_file(path, file_limit);
  } catch (const Error&) {
    return "";
  }
}

/// Drops from the simulator's messages what a student cannot act on: where the harness allocated an
/// array, and a setting that is fixed here.
std::string for_a_student(const fs::path& harness, const std::string& messages) {
  const std::string kept =
      replace_all(messages, "; if the work really is this long, raise WORKBOOK_SIM_STEPS", "");
  std::string_view text = kept;
  const std::string place = "allocated at " + harness.string() + ":";
  std::string shorter;
  for (std::size_t at = text.find(place); at != std::string::npos; at = text.find(place)) {
    shorter.append(text.substr(0, at)).append("given by the checker");
    text.remove_prefix(
        std::min(text.size(), text.find_first_not_of("0123456789", at + place.size())));
  }
  return shorter.append(text);
}

std::optional<std::vector<Finding>> findings_in(const std::string& log) {
  try {
    return read_simulator_log(log);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

/// The harness is named apart from the exercise's file, so that no message leads to the solution.
std::string whole_program(const Exercise& exercise, const Answer& answer) {
  return "#include <wb/exercise/harness.cuh>\n" + under_name(answer.path, answer.code) + "\n\n" +
         under_name("harness", text_of(exercise.harness)) +
         "void wb::harness::call_run(const Call& call) { wb::harness::invoke(::run, call); }\n";
}

}  // namespace

bool fails_in_harness(const std::string& log) {
  for (const std::string& line : split_lines(log)) {
    if (line.find("undefined reference") != std::string::npos) return line.starts_with("harness:");
    if (line.find(": error") == std::string::npos) continue;
    return line.starts_with("harness:") || line.starts_with("harness(");
  }
  return false;
}

AnswerProgram::AnswerProgram(const Toolchain& toolchain, const Exercise& exercise,
                             const Answer& answer)
    : harness_(toolchain.library / "wb/exercise/harness.cuh"),
      simulated_(toolchain.simulated),
      time_limit_(exercise.time_limit + (simulated_ ? 0 : gpu_start_seconds)) {
  write_file(folder_.path() / "main.cu", whole_program(exercise, answer));
  std::vector<std::string> arguments = toolchain.compiler;
  arguments.insert(arguments.end(),
                   {"-I" + toolchain.library.string(), "main.cu", "-o", "program"});
  const Command command = limited(arguments, folder_.path(), compile_seconds, true);
  const Outcome outcome = run(command);
  compiled_ = outcome.succeeded();
  log_ = trim(clean_output(outcome.out + outcome.err));
  if (outcome.end != Outcome::End::exited) {
    log_ = error_at({answer.path}, "the compiler " + describe(outcome, command)) + '\n' + log_;
  } else if (!compiled_ && fails_in_harness(log_)) {
    log_ = error_at({answer.path},
                    "this file does not compile with the harness that calls it. Check that its "
                    "braces match, and that it keeps the starter's names and parameters.") +
           '\n' + log_;
  }
}

Observation AnswerProgram::observe(const TestCase& test, std::optional<std::size_t> traced) const {
  return observe_together({&test, 1}, traced).front();
}

std::vector<Observation> AnswerProgram::observe_together(std::span<const TestCase> cases,
                                                         std::optional<std::size_t> traced) const {
  const ScratchFolder scratch;
  const auto file = [&](const char* name, std::size_t i) {
    return scratch.path() / (name + std::to_string(i));
  };
  std::vector<std::string> arguments{folder_.path() / "program"};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    write_file(file("request", i), request_for(cases[i], traced));
    arguments.insert(arguments.end(), {file("request", i), file("reply", i)});
  }
  // The CUDA driver maps far more memory than it uses.
  Command command = limited(arguments, scratch.path(), time_limit_, simulated_);
  command.environment["WORKBOOK_SIM_FINDINGS"] = scratch.path() / "findings";
  command.environment["WORKBOOK_SIM_STEPS"] = steps_for_a_block;
  const Outcome outcome = run(command);

  const auto findings =
      findings_in(for_a_student(harness_, left_behind(scratch.path() / "findings")));
  const std::optional<Fault> bad_end =
      findings ? bad_end_of(outcome, command, time_limit_)
               : Fault{"crash", "The program damaged the simulator's report."};
  std::vector<Observation> seen(
      cases.size(), {simulated_, bad_end, std::nullopt, findings.value_or(std::vector<Finding>()),
                     for_a_student(harness_, clean_output(outcome.out + outcome.err))});
  for (std::size_t i = 0; i < cases.size(); ++i) {
    seen[i].reply = read_reply(left_behind(file("reply", i)), cases[i]);
  }
  return seen;
}

}  // namespace workbook
