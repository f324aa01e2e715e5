#include "record/noise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "record/spelling.hpp"

namespace workbook {
namespace {

bool is_noisy(const Datum& datum) {
  const auto* number = std::get_if<Number>(&datum);
  return number != nullptr && number->samples > 1 &&
         number->high - number->low > noisy_spread * std::fabs(number->value);
}

/// Rows and unnamed columns are counted from `first`, as the page numbers them.
void add_rows(const std::vector<std::vector<Datum>>& rows, const std::vector<std::string>& columns,
              std::size_t first, std::vector<Entry>& entries) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      const std::string heading =
          column < columns.size() ? columns[column] : fmt::format("column {}", first + column);
      entries.push_back({rows[row][column], fmt::format("row {}, {}", first + row, heading)});
    }
  }
}

}  // namespace

Likeness likeness(const Datum& a, const Datum& b) {
  const auto* x = std::get_if<Number>(&a);
  const auto* y = std::get_if<Number>(&b);
  if (x == nullptr || y == nullptr) {
    return a.index() == b.index() && spell(a) == spell(b) ? Likeness::same : Likeness::changed;
  }
  if (x->value == y->value) return Likeness::same;
  if (spell(a) == spell(b)) return Likeness::noise;
  if (x->samples == 1 || y->samples == 1) return Likeness::changed;
  const double gap = std::max(x->low, y->low) - std::min(x->high, y->high);
  const double size = std::max(std::fabs(x->value), std::fabs(y->value));
  return gap <= drift * size ? Likeness::noise : Likeness::changed;
}

std::vector<Entry> entries_of(const Output& output) {
  std::vector<Entry> entries;
  if (const auto* table = std::get_if<Table>(&output.content)) {
    for (const std::string& heading : table->columns) entries.push_back({heading, "the headings"});
    add_rows(table->rows, table->columns, 1, entries);
  } else if (const auto* heatmap = std::get_if<Heatmap>(&output.content)) {
    add_rows(heatmap->rows, {}, 0, entries);
  } else if (const auto* chart = std::get_if<Chart>(&output.content)) {
    for (const Chart::Point& point : chart->points) {
      const std::string x = point.role == "level" ? "" : spell(point.x);
      const std::string where = point.label + (point.label.empty() || x.empty() ? "" : ", ") + x;
      entries.insert(entries.end(), {{point.label, where}, {point.x, where}, {point.y, where}});
    }
  }
  return entries;
}

std::vector<std::string> noisy_names(const Record& record) {
  std::vector<std::string> names;
  for (const Value& value : record.values) {
    if (is_noisy(value.datum)) names.push_back(value.name);
  }
  for (const Output& output : record.outputs) {
    if (std::ranges::any_of(entries_of(output), is_noisy, &Entry::datum))
      names.push_back(output.name);
  }
  return names;
}

}  // namespace workbook
