#include "web/engine/counters.hpp"

#include <fmt/format.h>

#include "judge/counters.hpp"
#include "judge/reply.hpp"
#include "support/text.hpp"

namespace workbook::web {
namespace {

struct CounterColumn {
  messages::Phrase<0> title;
  const char* counter;
  const char* per = nullptr;  ///< The counter that it is divided by, if any.
};

constexpr CounterColumn counter_columns[] = {
    {phrase::counter_threads, "threads"},
    {phrase::counter_global_loads, "global_loads", "threads"},
    {phrase::counter_global_stores, "global_stores", "threads"},
    {phrase::counter_load_sectors, "global_load_sectors", "global_load_requests"},
    {phrase::counter_store_sectors, "global_store_sectors", "global_store_requests"},
    {phrase::counter_shared_loads, "shared_loads", "threads"},
    {phrase::counter_shared_stores, "shared_stores", "threads"},
    {phrase::counter_bank_conflicts, "bank_conflicts"},
    {phrase::counter_atomics, "atomics"},
    {phrase::counter_branches, "branches"},
    {phrase::counter_divergent_branches, "divergent_branches"}};

std::string cell_of(const CounterColumn& column, const Counts& counts) {
  const auto count = counts.totals.find(column.counter);
  if (count == counts.totals.end()) return "-";
  if (column.per == nullptr) return fmt::format("{:.0f}", count->second);
  const auto per = counts.totals.find(column.per);
  return per != counts.totals.end() ? fmt::format("{:.2f}", count->second / per->second) : "-";
}

/// The reader's own line is quoted, since the editor may be far above the table.
std::string label_of(const messages::SourceLine& place, const std::string& file,
                     const std::vector<std::string>& code) {
  const auto index = static_cast<std::size_t>(place.line - 1);
  if (place.file != file || index >= code.size()) return in_words(as_message(place));
  return fmt::format("{}: {}", place.line, trim(code[index]));
}

}  // namespace

void add_counters(const std::string& report, const std::string& file, const std::string& text,
                  Response& response) {
  // The lines are those of a harness's reply to a case that has no arrays.
  const std::optional<Reply> reply = read_reply(report + "done\n", {});
  if (!reply || reply->counts.lines.empty()) return;

  std::vector<CounterColumn> columns;
  std::vector<std::string> titles{in_words(phrase::counter_line)};
  for (const CounterColumn& column : counter_columns) {
    if (!reply->counts.totals.contains(column.counter)) continue;
    columns.push_back(column);
    titles.push_back(in_words(column.title));
  }
  Rows rows;
  const auto add_row = [&](const std::string& label, const Counts& counts) {
    std::vector<std::string>& row = rows.emplace_back(1, label);
    for (const CounterColumn& column : columns) row.push_back(cell_of(column, counts));
  };
  const std::vector<std::string> code = split_lines(text);
  for (const auto& [place, counts] : by_line(reply->counts)) {
    add_row(label_of(place, file, code), counts);
  }
  add_row(in_words(phrase::counter_total), reply->counts);
  response.add_table(in_words(phrase::counters_caption), titles, rows);
}

}  // namespace workbook::web
