#include "judge/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.hpp"

namespace workbook {
namespace {

std::string joined(const Sentences& sentences, std::string_view separator) {
  std::vector<std::string> texts;
  for (const Message& sentence : sentences) texts.push_back(in_english(sentence));
  return join(texts, separator);
}

std::string spell_reasons(std::span<const CaseResult> results) {
  std::vector<std::string> names;
  for (const Reason reason : reasons_of(results)) names.push_back(name_of(reason));
  return join(names, ", ");
}

std::string summarise(const CaseResult& result, const Pen& pen) {
  const std::string mark = result.passed() ? pen(Ink::green, in_english(phrase::case_passes))
                                           : pen(Ink::red, in_english(phrase::case_fails));
  const std::string details = details_of(result);
  return fmt::format("  {}  {}{}{}\n", mark, in_english(result.name), details.empty() ? "" : ": ",
                     details);
}

std::string explain(const CaseResult& result, const Pen& pen) {
  std::string text =
      '\n' + pen(Ink::bold, in_english({phrase::with_case, {{"case", result.name}}})) + '\n';
  for (std::size_t i = 0; i < std::min(result.faults.size(), most_faults); ++i) {
    text += describe_fault(result.faults[i]);
  }
  if (result.difference && result.difference->states.size() > 1) {
    text += describe_map(map_difference(*result.difference));
  }
  text += first_lines(joined(result.warnings, "\n"), most_faults);
  if (trim(result.printed).empty()) return text;
  return text + in_english(phrase::it_printed) + '\n' +
         first_lines(result.printed, most_printed_lines);
}

}  // namespace

std::string first_lines(const std::string& text, std::size_t count, std::size_t widest) {
  std::vector<std::string> lines = split_lines(text);
  if (lines.size() > count + 1) {
    lines[count] = in_english({phrase::lines_left_out, {{"count", lines.size() - count}}});
    lines.resize(count + 1);
  }
  for (std::string& line : lines) {
    if (line.size() > widest) line = clean_output(line.substr(0, widest)) + "...";
  }
  return lines.empty() ? "" : join(lines, "\n") + '\n';
}

std::string details_of(const CaseResult& result) {
  if (!result.passed()) return spell_reasons({&result, 1});
  return result.budgets_unjudged ? in_english(phrase::budget_not_judged)
                                 : joined(result.budgets_met, ", ");
}

Message introduce_threads(const Operand& operand) {
  return {operand.role == Operand::Role::input ? phrase::who_read : phrase::who_wrote,
          {{"array", operand.name}}};
}

std::string describe_fault(const Fault& fault) {
  const auto* const finding = std::get_if<messages::Finding>(&fault.detail);
  return first_lines(
      finding != nullptr ? in_english(*finding) : joined(std::get<Sentences>(fault.detail), "\n"),
      8);
}

std::string describe_compilation(const CompilerReport& report, std::size_t most_lines) {
  return first_lines((report.remark.empty() ? "" : in_english(report.remark) + '\n') + report.log,
                     most_lines);
}

std::string describe_map(const DifferenceMap& map) {
  std::string text = in_english(map.heading);
  for (std::size_t i = 0; i < map.patches.size(); ++i) {
    if (i % map.columns == 0) text += "\n  ";
    text += ".?X"[static_cast<int>(map.patches[i])];
  }
  return text + '\n';
}

std::string describe_threads(const Operand& operand, const ThreadMap& map) {
  std::size_t widest = 0;
  for (const Touchers& touchers : map) widest = std::max(widest, label_of(touchers).size());
  std::string text = in_english(introduce_threads(operand));
  for (std::size_t i = 0; i < map.size(); ++i) {
    if (i % columns_to_draw(operand) == 0) text += "\n ";
    text += fmt::format(" {:>{}}", label_of(map[i]), widest);
  }
  return text + '\n';
}

std::string describe_assessment(const Assessment& assessment, const Pen& pen) {
  std::string text = describe_compilation(assessment.compiler_report);
  if (!assessment.compiled) return text;
  for (const CaseResult& result : assessment.results) text += summarise(result, pen);
  if (const std::size_t left = assessment.case_count - assessment.results.size(); left > 0) {
    text += "        " + in_english({phrase::cases_not_run, {{"count", left}}}) + '\n';
  }
  const CaseResult* const failure = assessment.first_failure();
  return failure != nullptr ? text + explain(*failure, pen) : text;
}

Message list_reasons(const Assessment& assessment) {
  if (!assessment.compiled) return phrase::no_program_made;
  return {phrase::failed_for_reasons, {{"reasons", spell_reasons(assessment.results)}}};
}

Message conclude(const Assessment& assessment, const std::string& heading) {
  if (!assessment.compiled) return phrase::answer_does_not_compile;
  if (!assessment.passed()) {
    return {phrase::answer_failed,
            {{"passes", assessment.passes()}, {"cases", assessment.case_count}}};
  }
  if (assessment.budgets_unjudged()) return phrase::answer_needs_simulator;
  return {phrase::answer_passed, {{"exercise", heading}}};
}

}  // namespace workbook
