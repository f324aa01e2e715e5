#include "weave/translate_record.hpp"

#include <set>

#include "record/claim.hpp"

namespace workbook {
namespace {

class RecordTranslator {
 public:
  explicit RecordTranslator(Translator& translator) : translator_(translator) {}

  void run(Record& record, const std::set<std::string>& compared) {
    for (Output& output : record.outputs) {
      note_ = "In the output " + output.name;
      reword(output.caption);
      reword(output.alt);
      std::visit([&](auto& content) { reword(content); }, output.content);
    }
    note_ = "A value or its unit";
    for (Value& value : record.values) {
      const bool is_text = std::holds_alternative<std::string>(value.datum);
      if (!is_text || !compared.contains(value.name)) reword(value.datum);
      reword(value.unit);
    }
    note_ = "A check that passed";
    reword(record.checks);
    note_ = "Why something was not measured";
    reword(record.skipped);
    for (auto& [name, reason] : record.not_measured) reword(reason);
  }

 private:
  void reword(std::string& text) { text = translator_.result(text, note_); }

  void reword(Datum& datum) {
    if (auto* text = std::get_if<std::string>(&datum)) reword(*text);
    if (auto* absent = std::get_if<NotMeasured>(&datum)) reword(absent->reason);
  }

  template <class Item>
  void reword(std::vector<Item>& items) {
    for (Item& item : items) reword(item);
  }

  void reword(Table& table) {
    reword(table.columns);
    reword(table.rows);
  }

  void reword(Chart& chart) {
    reword(chart.x_label);
    reword(chart.y_label);
    for (Chart::Point& point : chart.points) {
      reword(point.label);
      reword(point.x);
      reword(point.y);
    }
  }

  void reword(Heatmap& map) {
    reword(map.x_label);
    reword(map.y_label);
    reword(map.value_label);
    reword(map.rows);
  }

  void reword(const Console&) {}
  void reword(const Image&) {}
  void reword(const Trace&) {}

  Translator& translator_;
  std::string note_;
};

/// A claim that cannot be read is reported when its page is woven.
std::set<std::string> names_in_claims(const Lesson& lesson) try {
  std::set<std::string> names;
  for (const Claim& claim : claims_of(lesson)) names.insert(claim.names.begin(), claim.names.end());
  return names;
} catch (const Error&) {
  return {};
}

}  // namespace

void translate_records(Subject& subject, Translator& translator) {
  const std::set<std::string> compared = names_in_claims(*subject.lesson);
  for (Run& run : subject.runs) {
    if (run.current && !run.local) {
      RecordTranslator(translator).run(run.record, compared);
    } else {  // Nobody is asked to translate what only a stale or unpublished record says.
      Translator aside = translator;
      RecordTranslator(aside).run(run.record, compared);
    }
  }
}

}  // namespace workbook
