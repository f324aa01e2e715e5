#include "judge/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.hpp"

namespace workbook {
namespace {

std::string joined(const Sentences& sentences, std::string_view separator) {
  std::vector<std::string> texts;
  for (const Message& sentence : sentences) texts.push_back(in_words(sentence));
  return join(texts, separator);
}

std::string spell_reasons(std::span<const CaseResult> results) {
  std::vector<std::string> names;
  for (const Reason reason : reasons_of(results)) names.push_back(name_of(reason));
  return join(names, ", ");
}

std::string summarise(const CaseResult& result, const Pen& pen) {
  const std::string mark = result.passed() ? pen(Ink::green, in_words(phrase::case_passes))
                                           : pen(Ink::red, in_words(phrase::case_fails));
  const std::string details = details_of(result);
  const Message with_details{phrase::case_with_details,
                             {{"case", result.name}, {"details", details}}};
  return fmt::format("  {}  {}\n", mark, in_words(details.empty() ? result.name : with_details));
}

std::string explain(const CaseResult& result, const Pen& pen) {
  std::string text =
      '\n' + pen(Ink::bold, in_words({phrase::with_case, {{"case", result.name}}})) + '\n';
  for (std::size_t i = 0; i < std::min(result.faults.size(), most_faults); ++i) {
    text += describe_fault(result.faults[i]);
  }
  if (result.difference && result.difference->states.size() > 1) {
    text += describe_map(map_difference(*result.difference));
  }
  text += first_lines(joined(result.warnings, "\n"), 2 * most_faults);
  if (trim(result.printed).empty()) return text;
  return text + in_words(phrase::it_printed) + '\n' +
         first_lines(result.printed, most_printed_lines);
}

}  // namespace

std::string first_lines(const std::string& text, std::size_t count, std::size_t widest) {
  std::vector<std::string> lines = split_lines(text);
  if (lines.size() > count + 1) {
    lines[count] = in_words({phrase::lines_left_out, {{"count", lines.size() - count}}});
    lines.resize(count + 1);
  }
  for (std::string& line : lines) {
    if (line.size() > widest) line = clean_output(line.substr(0, widest)) + "...";
  }
  return lines.empty() ? "" : join(lines, "\n") + '\n';
}

std::string details_of(const CaseResult& result) {
  if (!result.passed()) return spell_reasons({&result, 1});
  return result.budgets_unjudged ? in_words(phrase::budget_not_judged)
                                 : joined(result.budgets_met, ", ");
}

Message introduce_threads(const Operand& operand) {
  return {operand.role == Operand::Role::input ? phrase::who_read : phrase::who_wrote,
          {{"array", operand.name}}};
}

std::string describe_fault(const Fault& fault) {
  const auto* const finding = std::get_if<messages::Finding>(&fault.detail);
  return first_lines(
      finding != nullptr ? in_words(*finding) : joined(std::get<Sentences>(fault.detail), "\n"), 8);
}

std::string describe_compilation(const CompilerReport& report, std::size_t most_lines) {
  return first_lines((report.remark.empty() ? "" : in_words(report.remark) + '\n') + report.log,
                     most_lines);
}

std::string describe_map(const DifferenceMap& map) {
  std::string text = in_words(map.heading);
  for (std::size_t i = 0; i < map.patches.size(); ++i) {
    if (i % map.columns == 0) text += "\n  ";
    text += ".?X"[static_cast<int>(map.patches[i])];
  }
  return text + '\n';
}

std::string describe_threads(const Operand& operand, const ThreadMap& map) {
  // A cell has its thread above its block.
  std::vector<std::vector<std::string>> labels;
  std::size_t widest = 0;
  for (const Touchers& touchers : map) {
    labels.push_back(split(label_of(touchers), " "));
    labels.back().resize(2);
    widest = std::max({widest, labels.back()[0].size(), labels.back()[1].size()});
  }
  const std::size_t columns = columns_to_draw(operand);
  std::string text = in_words(introduce_threads(operand)) + '\n';
  for (std::size_t first = 0; first < map.size(); first += columns) {
    for (std::size_t part = 0; part < 2; ++part) {
      std::string line;
      for (std::size_t i = first; i < std::min(first + columns, map.size()); ++i)
        line += fmt::format(" {:>{}}", labels[i][part], widest);
      if (!trim(line).empty()) text += ' ' + line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text;
}

std::string describe_in_full(const TestCase& test, const CaseResult& result,
                             std::size_t most_elements, const Pen& pen) {
  constexpr std::size_t usual_row = 16;
  std::string text =
      '\n' + pen(Ink::bold, in_words({phrase::given_with_case, {{"case", result.name}}})) + '\n';
  for (const Operand& operand : test.operands) {
    if (operand.role == Operand::Role::output || operand.role == Operand::Role::number) continue;
    const std::size_t size = operand.before.size(), shown = std::min(size, most_elements);
    const std::size_t row = operand.width > 0 ? operand.width * operand.channels : usual_row;
    text += operand.name + ':';
    for (std::size_t i = 0; i < shown; ++i)
      text += (i % row == 0 ? "\n  " : " ") + operand.before.spell(i);
    if (shown < size)
      text += "\n  " + in_words({phrase::elements_left_out, {{"count", size - shown}}});
    text += '\n';
  }
  if (result.printed.empty()) return text;
  return text + in_words(phrase::it_printed) + '\n' + result.printed +
         (result.printed.ends_with('\n') ? "" : "\n");
}

Sentences warnings_of_a_pass(const Assessment& assessment) {
  const auto warned = std::ranges::find_if_not(
      assessment.results, [](const CaseResult& result) { return result.warnings.empty(); });
  return assessment.passed() && warned != assessment.results.end() ? warned->warnings : Sentences{};
}

std::string describe_assessment(const Assessment& assessment, const Pen& pen) {
  std::string text = describe_compilation(assessment.compiler_report);
  if (!assessment.compiled) return text;
  for (const CaseResult& result : assessment.results) text += summarise(result, pen);
  if (const std::size_t left = assessment.case_count - assessment.results.size(); left > 0) {
    text += "        " + in_words({phrase::cases_not_run, {{"count", left}}}) + '\n';
  }
  const CaseResult* const failure = assessment.first_failure();
  if (failure != nullptr) return text + explain(*failure, pen);
  return text + first_lines(joined(warnings_of_a_pass(assessment), "\n"), 2 * most_faults);
}

Message list_reasons(const Assessment& assessment) {
  if (!assessment.compiled) return phrase::no_program_made;
  return {phrase::failed_for_reasons, {{"reasons", spell_reasons(assessment.results)}}};
}

Message conclude(const Assessment& assessment, const std::string& heading) {
  if (!assessment.compiled) return phrase::answer_does_not_compile;
  if (assessment.evades_task()) return phrase::answer_evades_task;
  if (!assessment.passed()) {
    return {phrase::answer_failed,
            {{"passes", assessment.passes()}, {"cases", assessment.case_count}}};
  }
  if (assessment.budgets_unjudged()) return phrase::answer_needs_simulator;
  return {phrase::answer_passed, {{"exercise", heading}}};
}

}  // namespace workbook
