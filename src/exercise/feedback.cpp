#include "exercise/feedback.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "support/text.hpp"

namespace workbook {
namespace {

/// The start of a text that a student's code may have made any length.
std::string first_lines(const std::string& text, std::size_t count) {
  constexpr std::size_t widest = 400;
  std::vector<std::string> lines = split_lines(text);
  if (lines.size() > count + 1) {
    lines[count] = fmt::format("[{} more lines]", lines.size() - count);
    lines.resize(count + 1);
  }
  for (std::string& line : lines) {
    if (line.size() > widest) line = clean_output(line.substr(0, widest)) + "...";
  }
  return join(lines, "\n") + '\n';
}

std::string reasons_of(std::span<const CaseResult> results) {
  std::vector<std::string> reasons;
  for (const CaseResult& result : results) {
    for (const Fault& fault : result.faults) {
      if (std::count(reasons.begin(), reasons.end(), fault.reason) > 0) continue;
      reasons.push_back(fault.reason);
    }
  }
  return first_lines(join(reasons, ", "), 1);
}

std::string summarise(const CaseResult& result, const Pen& pen) {
  if (!result.passed()) {
    return "  " + pen(Ink::red, "FAIL") + "  " + result.name + ": " + reasons_of({&result, 1});
  }
  const std::string budgets =
      result.budgets_unjudged ? "budget not judged" : join(result.budgets_met, ", ");
  return "  " + pen(Ink::green, "pass") + "  " + result.name + (budgets.empty() ? "" : ": ") +
         budgets + '\n';
}

std::string explain(const CaseResult& result, const Pen& pen) {
  constexpr std::size_t most_faults = 5;
  std::string text = "\n" + pen(Ink::bold, "With " + result.name + ":") + '\n';
  for (std::size_t i = 0; i < std::min(result.faults.size(), most_faults); ++i) {
    text += first_lines(result.faults[i].text, 8);
  }
  if (result.difference && result.difference->states.size() > 1) {
    text += difference_map(*result.difference) + '\n';
  }
  std::string warnings;
  std::string printed;
  for (const std::string& line : split_lines(result.printed)) {
    (line.find(": warning: ") != std::string::npos ? warnings : printed) += line + '\n';
  }
  if (!warnings.empty()) text += first_lines(warnings, most_faults);
  if (!trim(printed).empty()) text += "It printed:\n" + first_lines(printed, 32);
  return text;
}

}  // namespace

std::string Pen::operator()(Ink ink, const std::string& text) const {
  return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text) : text;
}

Pen pen_for_stdout() {
  const char* const refusal = std::getenv("NO_COLOR");
  return {isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0')};
}

std::string describe_assessment(const Assessment& assessment, const Pen& pen) {
  std::string text;
  if (!assessment.compiler_log.empty()) text = first_lines(assessment.compiler_log, 24);
  if (!assessment.compiled) return text;
  for (const CaseResult& result : assessment.results) text += summarise(result, pen);
  if (const std::size_t left = assessment.case_count - assessment.results.size(); left > 0) {
    text += fmt::format("        {} more not run\n", left);
  }
  const CaseResult* const failure = assessment.first_failure();
  return failure != nullptr ? text + explain(*failure, pen) : text;
}

std::string list_reasons(const Assessment& assessment) {
  return assessment.compiled ? std::string(trim(reasons_of(assessment.results))) : "compile error";
}

}  // namespace workbook
