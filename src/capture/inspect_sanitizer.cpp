#include <array>
#include <future>

#include "capture/gpu_places.hpp"
#include "capture/inspect.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr std::array tools{"memcheck", "racecheck", "initcheck", "synccheck"};
constexpr double slowdown = 4;  // Of the time limit; the lesson has already shrunk its sizes.

struct Sanitized {
  std::string log;
  std::string trouble;  ///< How the program ended, unless it succeeded.
};

Sanitized run_under(const Attempt& attempt, const std::string& tool, std::size_t places) {
  const std::unique_ptr<FileLock> place = take_place(attempt.config.hardware, places);
  const ScratchFolder scratch;
  const fs::path log = scratch.path() / "log";
  Command command = attempt.program_in(scratch.path() / "run");
  // Lessons provoke and handle API errors on purpose, and one faulty kernel should not end the rest.
  command.arguments.insert(
      command.arguments.begin(),
      {attempt.config.hardware.sanitizer, "--tool", tool, "--log-file", log, "--show-backtrace",
       "device", "--report-api-errors", "no", "--destroy-on-device-error", "kernel",
       "--require-cuda-init", "no", "--print-limit", "500"});
  command.environment["WORKBOOK_SANITIZED"] = "1";
  command.time_limit *= slowdown;
  const Outcome outcome = run(command);
  Sanitized result{fs::exists(log) ? attempt.portable(read_file(log)) : "", ""};
  if (!outcome.succeeded()) {
    result.trouble = describe(outcome, command) + " under " + tool + "\n" +
                     last_lines(attempt.portable(outcome.out), 12) + '\n' +
                     last_lines(attempt.portable(outcome.err) + result.log, 12);
  }
  return result;
}

/// Whether the log's summary counts errors, whatever they are.
bool counts_errors(const std::string& log) {
  constexpr std::string_view summary = "SUMMARY: ";
  const std::size_t at = log.find(summary);
  return at != std::string::npos && log[at + summary.size()] != '0';
}

}  // namespace

void consult_sanitizer(Attempt& attempt) {
  if (attempt.config.hardware.sanitizer.empty()) {
    return attempt.excuse_reports("compute-sanitizer is not installed");
  }
  const Hardware& hardware = attempt.config.hardware;
  const std::size_t places = places_on_gpu(hardware, free_gpu_memory(hardware));
  std::vector<std::future<Sanitized>> runs;
  runs.reserve(tools.size());
  for (const char* tool : tools) {
    runs.push_back(std::async(std::launch::async, run_under, std::cref(attempt), tool, places));
  }
  std::vector<Finding> findings;
  std::string trouble;
  for (std::size_t i = 0; i < tools.size(); ++i) {
    const Sanitized result = runs[i].get();
    if (result.log.find("Device not supported") != std::string::npos) {
      attempt.record.tools.clear();
      return attempt.excuse_reports("compute-sanitizer does not support this device");
    }
    const std::vector<Finding> found = read_sanitizer_log(result.log, attempt.lesson);
    findings.insert(findings.end(), found.begin(), found.end());
    attempt.record.tools.push_back(std::string("compute-sanitizer ") + tools[i]);
    if (!found.empty() || !trouble.empty()) continue;
    trouble = result.trouble;
    if (trouble.empty() && counts_errors(result.log)) {
      trouble = std::string("has errors under ") + tools[i] + "\n" + last_lines(result.log, 40);
    }
  }
  attempt.add_findings(findings, "compute-sanitizer", trouble.empty());
  if (!trouble.empty()) attempt.fail_because(trouble);
}

}  // namespace workbook
