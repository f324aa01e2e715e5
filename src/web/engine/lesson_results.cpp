#include "web/engine/lesson_results.hpp"

#include <algorithm>
#include <limits>

#include "record/spelling.hpp"

namespace workbook::web {
namespace {

std::string caption_of(const Output& output) {
  return output.caption.empty() ? output.name : output.caption;
}

Rows spell_rows(const std::vector<std::vector<Datum>>& data) {
  Rows rows;
  for (const std::vector<Datum>& row : data) {
    rows.emplace_back();
    for (const Datum& datum : row) rows.back().push_back(spell(datum));
  }
  return rows;
}

void add_content(const Output& output, const Console& console, Response& response) {
  if (console.text.empty()) return;
  response.add_console(output.name == "console"
                           ? Message{phrase::printed_output}
                           : Message{phrase::printed_section, {{"name", output.name}}},
                       console.text);
}

/// Its file is among those that the program wrote, which are shown anyway.
void add_content(const Output& /*output*/, const Image& /*image*/, Response& /*response*/) {}

/// A replay needs the lesson's text, so it is shown after the rest.
void add_content(const Output& /*output*/, const Trace& /*trace*/, Response& /*response*/) {}

void add_content(const Output& output, const Table& table, Response& response) {
  response.add_table(caption_of(output), table.columns, spell_rows(table.rows));
}

void add_content(const Output& output, const Chart& chart, Response& response) {
  const bool has_series = std::ranges::any_of(
      chart.points, [](const Chart::Point& point) { return !point.label.empty(); });
  std::vector<std::string> columns{chart.x_label, chart.y_label};
  if (has_series) columns.insert(columns.begin(), in_words(phrase::series_column));
  Rows rows;
  for (const Chart::Point& point : chart.points) {
    rows.push_back({spell(point.x), spell(point.y)});
    if (has_series) rows.back().insert(rows.back().begin(), point.label);
  }
  response.add_table(caption_of(output), columns, rows);
}

void add_content(const Output& output, const Heatmap& map, Response& response) {
  constexpr std::size_t most_cells = 1 << 16;
  const std::size_t columns = map.rows.empty() ? 0 : map.rows[0].size();
  if (columns == 0 || columns * map.rows.size() > most_cells) {
    return response.add_warning(
        in_words({phrase::heat_map_not_shown, {{"name", output.name}, {"limit", most_cells}}}));
  }
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const std::vector<Datum>& row : map.rows) {
    for (const Datum& datum : row) {
      const auto* const number = std::get_if<Number>(&datum);
      if (number == nullptr) continue;
      least = std::min(least, number->value);
      greatest = std::max(greatest, number->value);
    }
  }
  Json cells = Json::array();
  for (const std::vector<Datum>& row : map.rows) {
    for (const Datum& datum : row) {
      Json share;
      if (const auto* const number = std::get_if<Number>(&datum)) {
        share = greatest > least ? (number->value - least) / (greatest - least) : 0;
      }
      cells.push_back({{"label", spell(datum)}, {"share", share}});
    }
  }
  const Message caption{phrase::heat_map_axes,
                        {{"caption", caption_of(output)},
                         {"values", map.value_label},
                         {"x", map.x_label},
                         {"y", map.y_label}}};
  response.add(
      {{"type", "heatmap"},
       {"caption", in_words(caption)},
       {"alt",
        in_words({phrase::heat_map_alt,
                  {{"name", output.name}, {"rows", map.rows.size()}, {"columns", columns}}})},
       {"columns", columns},
       {"cells", cells}});
}

}  // namespace

void add_lesson_results(const Record& record, Response& response) {
  constexpr std::size_t most_outputs = 100;
  std::size_t count = 0;
  for (const Output& output : record.outputs) {
    if (++count > most_outputs) continue;
    std::visit([&](const auto& content) { add_content(output, content, response); },
               output.content);
  }
  if (count > most_outputs) {
    response.add_text(in_words({phrase::rest_left_out, {{"count", count - most_outputs}}}));
  }

  const auto add_list = [&](const Message& caption, const Sentences& titles, const Rows& rows) {
    std::vector<std::string> columns;
    for (const Message& title : titles) columns.push_back(in_words(title));
    if (!rows.empty()) response.add_table(in_words(caption), columns, rows);
  };
  Rows values;
  for (const Value& value : record.values) values.push_back({value.name, spell(value)});
  add_list(phrase::values_caption, {phrase::name_column, phrase::value_column}, values);
  Rows excuses;
  for (const auto& [name, reason] : record.not_measured) excuses.push_back({name, reason});
  add_list(phrase::not_measured_caption, {phrase::name_column, phrase::reason_column}, excuses);
  Rows checks;
  for (const std::string& check : record.checks) checks.push_back({check});
  add_list(phrase::checks_passed, {phrase::check_column}, checks);
}

}  // namespace workbook::web
