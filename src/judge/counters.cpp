#include "judge/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "support/columns.hpp"

namespace workbook {
namespace {

constexpr std::array shown_counters{
    "threads",           "global_loads",         "global_load_sectors",
    "global_stores",     "global_store_sectors", "global_atomics",
    "constant_loads",    "shared_loads",         "shared_stores",
    "shared_atomics",    "bank_conflicts",       "barriers",
    "divergent_branches"};

std::string spell_count(double count) {
  return fmt::format("{:.0f}", count);
}

/// `kind` is "load" or "store".
Sentences explain_sectors(const std::string& kind, const Counts& counts) {
  const std::string sectors = "global_" + kind + "_sectors",
                    requests = "global_" + kind + "_requests";
  const auto lines = by_line(counts);
  const auto worst =
      std::ranges::max_element(lines, {}, [&](const auto& line) { return line.second[sectors]; });
  Sentences sentences{phrase::what_a_sector_is};
  if (worst == lines.end() || worst->second[requests] == 0) return sentences;
  const auto& [place, counted] = *worst;
  const auto each = [&](const std::string& counter) {
    return fmt::format("{:.3g}", worst->second[counter] / worst->second[requests]);
  };
  sentences.push_back({phrase::sectors_wasted_here,
                       {{"place", as_message(place)},
                        {"sectors", each(sectors)},
                        {"elements", each("global_" + kind + "s")}}});
  return sentences;
}

/// A launch's first run loads its code, so that one is left out.
std::optional<double> median_milliseconds(const AnswerProgram& program, const TestCase& test) {
  constexpr std::size_t runs = 10;
  std::vector<double> times;
  for (const Observation& seen : program.observe_together(std::vector(runs, test))) {
    if (!seen.reply) return std::nullopt;
    times.push_back(seen.reply->milliseconds);
  }
  std::sort(times.begin() + 1, times.end());
  return times[runs / 2];
}

std::string spell_time(const AnswerProgram& program, const TestCase& test) {
  const std::optional<double> time = median_milliseconds(program, test);
  return time ? fmt::format("{:.1f}", *time * 1000) : "-";
}

}  // namespace

std::map<messages::SourceLine, Counts> by_line(const Counts& counts) {
  std::map<messages::SourceLine, Counts> lines;
  for (const LineCount& line : counts.lines)
    lines[{line.place.file, line.place.line}].totals[line.counter] = line.count;
  return lines;
}

Sentences explain_counter(const std::string& counter, const Counts& counts) {
  if (counter == "global_load_sectors") return explain_sectors("load", counts);
  if (counter == "global_store_sectors") return explain_sectors("store", counts);
  if (counter == "bank_conflicts") return {phrase::what_a_bank_conflict_is};
  if (counter == "divergent_branches") return {phrase::what_divergence_is};
  return {};
}

CounterTable compare_with_solution(const Runner& runner, const Exercise& exercise,
                                   const AnswerProgram& answer, const std::vector<TestCase>& cases,
                                   const Assessment& assessment) {
  const std::size_t largest = largest_case(cases);
  const TestCase& test = cases[largest];
  const Counts& counts = assessment.results[largest].counts;
  std::optional<AnswerProgram> ours;
  if (!exercise.solution.empty())
    ours.emplace(runner, exercise, Answer{exercise.name.path(), text_in_place(exercise.solution)});
  if (ours && !ours->compiled()) ours.reset();
  CounterTable table{
      {runner.simulated() ? phrase::counted_with : phrase::timed_with, {{"case", test.name}}},
      {in_words(phrase::measure_column), in_words(phrase::your_column)},
      {}};
  if (ours) table.columns.push_back(in_words(phrase::our_column));
  if (!runner.simulated()) {
    table.rows.push_back({in_words(phrase::microseconds), spell_time(answer, test)});
    if (ours) table.rows.back().push_back(spell_time(*ours, test));
    return table;
  }
  const Counts theirs = ours ? judge_case(test, ours->observe(test)).counts : Counts{};
  for (const char* counter : shown_counters) {
    if (counts[counter] == 0 && theirs[counter] == 0) continue;
    table.rows.push_back({counter, spell_count(counts[counter])});
    if (ours) table.rows.back().push_back(spell_count(theirs[counter]));
  }
  return table;
}

CounterTable counters_by_line(const CaseResult& result) {
  constexpr std::size_t most_lines = 100;
  CounterTable table{{phrase::counted_by_line_with, {{"case", result.name}}}, {}, {}};
  for (const auto& [place, counts] : by_line(result.counts)) {
    if (table.rows.size() > most_lines) break;
    std::string counted;
    for (const char* counter : shown_counters) {
      if (counts[counter] == 0) continue;
      counted += fmt::format("{}{} {}", counted.empty() ? "" : ", ", counter,
                             spell_count(counts[counter]));
    }
    table.rows.push_back({in_words(as_message(place)) + ": " + counted});
  }
  return table;
}

std::string describe_table(const CounterTable& table) {
  if (table.rows.empty()) return "";
  std::vector<std::vector<std::string>> rows = table.rows;
  if (!table.columns.empty()) rows.insert(rows.begin(), table.columns);
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::string text = in_words(table.caption) + '\n';
  for (const auto& row : rows) {
    text += "  " + aligned_left(row[0], row.size() > 1 ? widths[0] : 0);
    for (std::size_t i = 1; i < row.size(); ++i) text += "  " + aligned_right(row[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace workbook
