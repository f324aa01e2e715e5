#include "weave/hardware.hpp"

#include <algorithm>
#include <utility>

#include "record/compare.hpp"
#include "record/format.hpp"
#include "record/spelling.hpp"
#include "weave/sentence.hpp"
#include "weave/tables.hpp"
#include "weave/views.hpp"

namespace workbook {
namespace {

/// One lesson on two machines.
struct Pairing {
  const Subject& subject;
  const Run* a;
  const Run* b;
  std::vector<Change> differences;
};

Table describe_machines(const std::vector<Machine>& machines) {
  Table table{{}, {}};
  for (const auto column :
       {phrase::detail_machine, phrase::hardware_capability, phrase::hardware_sms,
        phrase::hardware_memory, phrase::hardware_toolkit, phrase::hardware_driver}) {
    table.columns.push_back(in_words(column));
  }
  for (const Machine& machine : machines) {
    const auto of_gpu = [&](double number) { return machine.is_gpu() ? spell(number, 0) : ""; };
    table.rows.push_back({machine_label(machine), machine.compute_capability,
                          of_gpu(machine.multiprocessors),
                          of_gpu(static_cast<double>(machine.memory_bytes) / (1 << 30)),
                          machine.toolkit, machine.driver});
  }
  return table;
}

bool is_chart(const Output* output) {
  return output != nullptr && std::holds_alternative<Chart>(output->content);
}

Html view_overlay(const Pairing& pairing, const Output& a, const Output& b) {
  const Json both = overlay(a, machine_label(*pairing.a), b, machine_label(*pairing.b));
  const std::string label =
      in_words({phrase::hardware_both_runs,
                {{"first", provenance(*pairing.a)}, {"second", provenance(*pairing.b)}}});
  const Html caption = tag("span", "wb-caption", a.caption) + tag("span", "wb-provenance", label);
  const Html chart =
      Html::drawing(both, in_words({phrase::hardware_chart_alt, {{"name", a.name}}}));
  return tag("div", "wb-output",
             tag("figure", "wb-figure", chart + tag("figcaption", "", caption)));
}

Html view_side_by_side(Page& page, const Pairing& pairing, const std::string& name) {
  const Html both = view_output(page, pairing.subject, pairing.a, name, "") +
                    view_output(page, pairing.subject, pairing.b, name, "");
  return folded(in_words({phrase::hardware_output, {{"name", name}}}),
                tag("div", "wb-outputs", tag("div", "wb-side-by-side", both)));
}

/// Charts come first, since they say most at a glance. `blank` has the columns for values.
Html view_pairing(Page& page, const Pairing& pairing, const Table& blank) {
  Html charts;
  Html outputs;
  Table changed = blank;
  Table noise = blank;
  for (const Change& one : pairing.differences) {
    const bool is_change = one.likeness == Likeness::changed;
    if (one.kind == Change::Kind::value || one.kind == Change::Kind::record) {
      const Datum ratio = one.ratio ? Datum(Number{*one.ratio}) : "";
      (is_change ? changed : noise).rows.push_back({one.name, one.a, one.b, ratio});
    } else if (one.kind == Change::Kind::output && is_change) {
      const Output* a = pairing.a->record.find_output(one.name);
      const Output* b = pairing.b->record.find_output(one.name);
      if (is_chart(a) && is_chart(b)) {
        charts += view_overlay(pairing, *a, *b);
      } else {
        outputs += view_side_by_side(page, pairing, one.name);
      }
    }
  }
  if (charts.empty() && outputs.empty() && changed.rows.empty()) return {};
  const auto fold = [](const Table& table, messages::Phrase<1> title) {
    if (table.rows.empty()) return Html();
    return folded(in_words({title, {{"count", table.rows.size()}}}), view_table(table));
  };
  const bool values_lead = charts.empty() && !changed.rows.empty();
  return tag("h4", "", Html::lesson(pairing.subject.lesson->name.id)) + charts +
         (values_lead ? view_table(changed) : fold(changed, phrase::hardware_changed)) +
         fold(noise, phrase::hardware_noise) + outputs;
}

Html view_changed_verdicts(const Pairing& pairing) {
  Html html;
  for (const Change& one : pairing.differences) {
    if (one.kind != Change::Kind::claim) continue;
    for (const Claim& claim : claims_of(*pairing.subject.lesson)) {
      if (claim.place.line == one.line)
        html += view_verdicts(pairing.subject, claim, *pairing.a, *pairing.b);
    }
  }
  return html;
}

void add_comparison(Page& page, const Course& course, const Subjects& subjects, const Machine& a,
                    const Machine& b) {
  const Table blank{{in_words(phrase::value_column), machine_label(a), machine_label(b),
                     in_words(phrase::hardware_ratio)},
                    {}};
  Html verdicts;
  Html results;
  std::size_t differing = 0;
  for (const LessonName& name : course.lessons) {
    const Subject& subject = subjects.at(name.id);
    const Run* first = run_on(subject.runs, a.id);
    const Run* second = run_on(subject.runs, b.id);
    const Pairing pairing{subject, first, second, compare_runs(*subject.lesson, first, second)};
    verdicts += view_changed_verdicts(pairing);
    const Html view = view_pairing(page, pairing, blank);
    differing += view.empty() ? 0 : 1;
    results += view;
  }
  page.add_lines(heading(
      2, {phrase::hardware_pair, {{"first", as_markdown(a.id)}, {"second", as_markdown(b.id)}}}));
  page.add_lines(heading(3, phrase::hardware_verdicts));
  page.add_view(verdicts.empty() ? tag("p", "", in_words(phrase::hardware_no_verdicts)) : verdicts);
  page.add_lines(heading(3, phrase::hardware_results));
  page.add_lines(in_words(
      {phrase::hardware_differing, {{"count", differing}, {"all", course.lessons.size()}}}));
  page.add_view(results);
}

}  // namespace

Json overlay(const Output& a, const std::string& a_machine, const Output& b,
             const std::string& b_machine) {
  Json both = json_of(a);
  both["points"].clear();
  for (const auto& [chart, machine] : {std::pair(&a, a_machine), std::pair(&b, b_machine)}) {
    Json drawing = json_of(*chart);
    for (Json& point : drawing.at("points")) {
      point["machine"] = machine;
      both["points"].push_back(point);
    }
  }
  return both;
}

std::optional<Page> weave_hardware(const Course& course, const Subjects& subjects,
                                   std::vector<Machine> machines) {
  if (machines.empty()) return std::nullopt;
  std::stable_partition(machines.begin(), machines.end(),
                        [](const Machine& one) { return one.is_gpu(); });

  Page page{"hardware", "figures", in_words(phrase::hardware_title)};
  page.add_lines(heading(1, phrase::hardware_title) + "\n\n" +
                 in_words(phrase::hardware_introduction));
  page.add_view(view_table(describe_machines(machines)));
  bool explained = false;
  for (const Machine& machine : machines) {
    const Machine& first = *std::find_if(machines.begin(), machines.end(), [&](const Machine& one) {
      return one.backend == machine.backend;
    });
    if (&first == &machine) continue;
    if (!std::exchange(explained, true)) {
      page.add_lines(in_words({phrase::hardware_method, {{"percent", spell(100 * drift, 0)}}}));
    }
    add_comparison(page, course, subjects, first, machine);
  }
  return page;
}

}  // namespace workbook
