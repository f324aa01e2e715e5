#include "weave/tables.hpp"

#include "record/spelling.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

bool is_gap(const Datum& datum) {
  return std::holds_alternative<NotMeasured>(datum);
}

Html view_cell(const Datum& datum, const Datum* estimate) {
  if (is_gap(datum) && estimate != nullptr && !is_gap(*estimate))
    return spell(*estimate) + simulator_mark();
  if (const auto* absent = std::get_if<NotMeasured>(&datum)) {
    return Html::element("span", {{"class", "wb-absent"}, {"title", absent->reason}}, spell(datum));
  }
  const std::string spread = spell_spread(datum);
  return spell(datum) + (spread.empty() ? Html() : tag("small", "wb-spread", spread));
}

/// A column with any number in it is aligned to the right.
std::string column_class(const Table& table, std::size_t column) {
  for (const std::vector<Datum>& row : table.rows) {
    if (!std::holds_alternative<std::string>(row[column])) return "wb-number";
  }
  return "";
}

}  // namespace

bool completes(const Table& estimates, const Table& table) {
  if (estimates.columns != table.columns || estimates.rows.size() != table.rows.size())
    return false;
  bool fills_a_gap = false;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Datum& own = table.rows[row][column];
      const Datum& estimate = estimates.rows[row][column];
      if (is_gap(estimate)) continue;
      if (!is_gap(own) && spell(own) != spell(estimate)) return false;
      fills_a_gap = fills_a_gap || is_gap(own);
    }
  }
  return fills_a_gap;
}

bool awaits_counts(const Table& table) {
  bool has_gap = false;
  for (const std::vector<Datum>& row : table.rows) {
    for (const Datum& datum : row) {
      if (!spell_spread(datum).empty()) return false;
      has_gap = has_gap || is_gap(datum);
    }
  }
  return has_gap;
}

Html view_table(const Table& table, const Table* estimates) {
  Html head;
  std::vector<std::string> classes;
  for (const std::string& heading : table.columns) {
    classes.push_back(column_class(table, classes.size()));
    head += tag("th", classes.back(), heading);
  }
  Html body;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    Html cells;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Datum* estimate = estimates != nullptr ? &estimates->rows[row][column] : nullptr;
      cells += tag("td", classes[column], view_cell(table.rows[row][column], estimate));
    }
    body += tag("tr", "", cells);
  }
  return tag("div", "wb-table",
             tag("table", "", tag("thead", "", tag("tr", "", head)) + tag("tbody", "", body)));
}

Html simulator_mark() {
  return Html::element("sup",
                       {{"class", "wb-simulated"}, {"title", in_words(phrase::simulated_counts)}},
                       in_words(phrase::simulated_mark));
}

}  // namespace workbook
