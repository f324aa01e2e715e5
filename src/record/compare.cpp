#include "record/compare.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "record/anchors.hpp"
#include "record/claim.hpp"
#include "record/spelling.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr const char* comparable = "current";

std::string state_of(const Run* run) {
  if (run == nullptr) return "missing";
  if (!run->current) return "stale";
  return run->record.is_complete() ? comparable : "skipped";
}

std::string spell_verdict(const Claim& claim, const Record& record) {
  switch (judge(claim, record)) {
    case Verdict::holds:
      return "holds";
    case Verdict::fails:
    case Verdict::acknowledged:
      return "fails";
    case Verdict::not_applicable:
      return "does not apply";
    case Verdict::not_measured:
      break;
  }
  return "not measured";
}

Change compare_claim(const Claim& claim, const Record& a, const Record& b) {
  const auto with_grounds = [&](const Record& record) {
    const std::string why = grounds(claim, record);
    return spell_verdict(claim, record) + (why.empty() ? "" : " (" + why + ")");
  };
  const bool same = spell_verdict(claim, a) == spell_verdict(claim, b);
  return {Change::Kind::claim, claim.condition, same ? Likeness::same : Likeness::changed,
          with_grounds(a),     with_grounds(b), std::nullopt,
          claim.place.line};
}

Change compare_value(const std::string& name, const Record& a, const Record& b) {
  const auto text = [&](const Record& record) {
    const Value* value = record.find_value(name);
    return value != nullptr ? spell(*value) : spell(NotMeasured{});
  };
  const Datum first = a.datum(name);
  const Datum second = b.datum(name);
  Change difference{Change::Kind::value, name, likeness(first, second), text(a), text(b)};
  const auto* x = std::get_if<Number>(&first);
  const auto* y = std::get_if<Number>(&second);
  if (x != nullptr && y != nullptr && x->value != 0) difference.ratio = y->value / x->value;
  return difference;
}

/// Lines of text, the name that a picture's content gave it, or numbers and labels.
std::vector<Entry> parts_of(const Output* output, const Lesson& lesson) {
  if (output == nullptr) return {{NotMeasured{}}};
  if (const auto* image = std::get_if<Image>(&output->content)) return {{image->file}};
  const auto* console = std::get_if<Console>(&output->content);
  if (console == nullptr) return entries_of(*output);
  std::vector<Entry> lines;
  for (const std::string& line : split_lines(with_current_lines(*console, lesson))) {
    lines.push_back({line, "line " + std::to_string(lines.size() + 1)});
  }
  return lines;
}

/// Numbers are at most 2 apart, so that anything else that differs counts for more.
double distance_between(const Datum& a, const Datum& b) {
  const auto* x = std::get_if<Number>(&a);
  const auto* y = std::get_if<Number>(&b);
  if (x == nullptr || y == nullptr || !std::isfinite(x->value - y->value)) return 3;
  return std::fabs(x->value - y->value) / std::max(std::fabs(x->value), std::fabs(y->value));
}

Change compare_output(const std::string& name, const Lesson& lesson, const Record& a,
                      const Record& b) {
  std::vector<Entry> first = parts_of(a.find_output(name), lesson);
  std::vector<Entry> second = parts_of(b.find_output(name), lesson);
  const std::size_t size = std::max(first.size(), second.size());
  first.resize(size, {"(nothing more)"});
  second.resize(size, {"(nothing more)"});
  Change difference{Change::Kind::output, name, Likeness::same, "", ""};
  std::pair largest(Likeness::same, 0.0);
  for (std::size_t i = 0; i < size; ++i) {
    const Likeness here = likeness(first[i].datum, second[i].datum);
    if (here == Likeness::same) continue;
    const std::pair weight(here, distance_between(first[i].datum, second[i].datum));
    if (weight <= largest) continue;
    largest = weight;
    difference = {Change::Kind::output, name, here, spell(first[i].datum), spell(second[i].datum)};
    difference.where = first[i].where.empty() ? second[i].where : first[i].where;
  }
  return difference;
}

template <class Named>
std::vector<std::string> names_in_either(const NamedList<Named>& a, const NamedList<Named>& b) {
  std::vector<std::string> names;
  for (const Named& item : a) names.push_back(item.name);
  for (const Named& item : b) {
    if (a.find(item.name) == nullptr) names.push_back(item.name);
  }
  return names;
}

}  // namespace

const Run* run_on(const std::vector<Run>& runs, const std::string& machine) {
  const auto found = std::find_if(runs.begin(), runs.end(), [&](const Run& run) {
    return !run.local && run.record.machine.id == machine;
  });
  return found != runs.end() ? &*found : nullptr;
}

std::vector<Change> compare_runs(const Lesson& lesson, const Run* a, const Run* b) {
  if (a == nullptr || b == nullptr || state_of(a) != comparable || state_of(b) != comparable) {
    return {{Change::Kind::record, "not compared", Likeness::changed, state_of(a), state_of(b)}};
  }
  const Record& first = a->record;
  const Record& second = b->record;
  std::vector<Change> differences;
  for (const Claim& claim : claims_of(lesson)) {
    differences.push_back(compare_claim(claim, first, second));
  }
  for (const std::string& name : names_in_either(first.values, second.values)) {
    differences.push_back(compare_value(name, first, second));
  }
  for (const std::string& name : names_in_either(first.outputs, second.outputs)) {
    differences.push_back(compare_output(name, lesson, first, second));
  }
  std::erase_if(differences, [](const Change& one) { return one.likeness == Likeness::same; });
  return differences;
}

}  // namespace workbook
