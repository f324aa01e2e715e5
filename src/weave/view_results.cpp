#include <algorithm>
#include <map>
#include <utility>

#include "record/anchors.hpp"
#include "record/format.hpp"
#include "record/spelling.hpp"
#include "support/text.hpp"
#include "weave/sentence.hpp"
#include "weave/tables.hpp"
#include "weave/views.hpp"

namespace workbook {
namespace {

/// Output of more than `most` lines shows its first `shown`, and folds the rest.
Html view_lines(const std::vector<std::string>& lines, const std::string& classes) {
  constexpr std::size_t most = 24;
  constexpr std::ptrdiff_t shown = 16;
  const auto block = [&](auto begin, auto end) {
    return tag("pre", classes, join({begin, end}, "\n") + "\n");
  };
  if (lines.size() <= most) return block(lines.begin(), lines.end());
  const auto rest = lines.begin() + shown;
  return block(lines.begin(), rest) +
         tag("details", "wb-rest",
             tag("summary", "",
                 in_words({phrase::other_lines, {{"count", lines.size() - shown}}})) +
                 block(rest, lines.end()));
}

Html view_console(const std::string& name, const Console& console, const Lesson& lesson,
                  const Run& run) {
  const std::string text = run.current ? with_current_lines(console, lesson) : console.text;
  const bool is_own = console.tool.empty();
  const messages::Message title =
      console.tool == "the simulator" ? phrase::console_of_simulator
      : !is_own          ? messages::Message{phrase::console_of_tool, {{"tool", console.tool}}}
      : name == "stderr" ? phrase::console_of_errors
                         : phrase::printed_output;
  return tag("div", "wb-console",
             tag("div", "wb-console-title", in_words(title)) +
                 view_lines(split_lines(text), is_own ? "" : "wb-wrap"));
}

/// The simulator's half of a GPU's table, if it has one.
const Table* estimates_for(const Subject& subject, const Run& run, const Output& output) {
  const auto* table = std::get_if<Table>(&output.content);
  if (table == nullptr || !run.current) return nullptr;
  for (const Run& other : subject.runs) {
    const Output* twin = other.record.find_output(output.name);
    const Table* estimates = twin != nullptr ? std::get_if<Table>(&twin->content) : nullptr;
    const bool simulated = other.current && !other.record.machine.is_gpu();
    if (simulated && estimates != nullptr && completes(*estimates, *table)) return estimates;
  }
  return nullptr;
}

/// Each check once, with how often it was made.
Html view_checks(const std::vector<std::string>& checks) {
  std::map<std::string_view, std::size_t> unlisted;
  for (const std::string& check : checks) ++unlisted[check];
  Html items;
  for (const std::string& check : checks) {
    const std::size_t times = std::exchange(unlisted[check], 0);
    if (times == 0) continue;
    items +=
        tag("li", "",
            times == 1 ? check
                       : in_words({phrase::check_repeated, {{"check", check}, {"count", times}}}));
  }
  return checks.empty() ? Html()
                        : folded(in_words({phrase::checks_that_passed, {{"count", checks.size()}}}),
                                 tag("ul", "", items));
}

/// A stale one would light the wrong lines.
Html view_replay(const Trace& trace, const Lesson& lesson, const Run& run) {
  if (!run.current) return tag("p", "wb-missing", in_words(phrase::replay_is_stale));
  const Replay replay = replay_of(trace, lesson);
  if (!replay.refusal.empty()) return tag("p", "wb-missing", in_words(replay.refusal));
  return Html::element(
      "wb-replay", {{"data-trace", replay.json}},
      tag("noscript", "", tag("p", "wb-note", in_words(phrase::replay_needs_scripts))));
}

Html view_content(Page& page, const Subject& subject, const Run& run, const Output& output) {
  if (const auto* console = std::get_if<Console>(&output.content))
    return view_console(output.name, *console, *subject.lesson, run);
  if (const auto* table = std::get_if<Table>(&output.content))
    return view_table(*table, estimates_for(subject, run, output));
  if (const auto* trace = std::get_if<Trace>(&output.content))
    return view_replay(*trace, *subject.lesson, run);
  const std::string alt = !output.alt.empty()       ? output.alt
                          : !output.caption.empty() ? output.caption
                                                    : output.name;
  if (const auto* image = std::get_if<Image>(&output.content)) {
    const std::string url = page.attach("files/pictures/" + image->file, image->png);
    return Html::element("a", {{"href", url}}, Html::element("img", {{"src", url}, {"alt", alt}}));
  }
  Json drawing = json_of(output);
  if (const auto* map = std::get_if<Heatmap>(&output.content); map != nullptr && map->categories) {
    drawing["value_label"] = in_words({phrase::colour_key, {{"label", map->value_label}}});
  }
  return Html::drawing(drawing, alt);
}

/// A record does not say which numbers came from the simulator's counters, only whether any could.
bool may_hold_estimates(const Lesson& lesson, const Run& run, const Output& output) {
  const auto uses_counters = [](const Source& source) {
    return source.text.find("wb/profile.cuh") != std::string::npos;
  };
  return !run.record.machine.is_gpu() && !std::holds_alternative<Console>(output.content) &&
         !std::holds_alternative<Image>(output.content) &&
         !std::holds_alternative<Trace>(output.content) &&
         std::any_of(lesson.sources.begin(), lesson.sources.end(), uses_counters);
}

/// A checker's report or the compiler's is not the program's, and holds none of its times.
bool is_from_a_tool(const Output& output) {
  const auto* console = std::get_if<Console>(&output.content);
  return console != nullptr && !console->tool.empty();
}

Html view_clock_warning(const Run& run) {
  return run.has_meaningless_times() ? tag("strong", "wb-clock", in_words(phrase::simulated_clock))
                                     : Html();
}

Html view_label(const Run& run, const std::string& remark = "") {
  const Html label = tag("span", "wb-provenance", provenance(run) + remark);
  return run.current ? label : tag("strong", "wb-stale", in_words(phrase::record_is_stale)) + label;
}

}  // namespace

Html view_value(const Run* run, const std::string& name, std::optional<int> decimals) {
  if (run == nullptr)
    return tag("span", "wb-value wb-absent", in_words(phrase::value_not_recorded));
  const Datum datum = run->record.datum(name);
  if (const auto* absent = std::get_if<NotMeasured>(&datum)) {
    const std::string why = machine_label(*run) + ": " + absent->reason;
    return Html::element("span", {{"class", "wb-value wb-absent"}, {"title", why}},
                         in_words(phrase::value_not_measured));
  }
  const std::string spread = spell_spread(datum);
  const Value& value = *run->record.find_value(name);
  const std::string source = value.tool.empty() ? provenance(*run) : value.tool;
  const std::string title =
      source +
      (spread.empty() ? "" : " · " + in_words({phrase::value_quartiles, {{"range", spread}}}));
  Html html =
      Html::element("span", {{"class", "wb-value"}, {"title", title}}, spell(value, decimals));
  if (!run->record.machine.is_gpu() && value.tool.empty()) {
    html += run->has_meaningless_times()
                ? Html::element(
                      "sup", {{"class", "wb-clock"}, {"title", in_words(phrase::simulated_clock)}},
                      in_words(phrase::simulated_clock_mark))
                : simulator_mark();
  }
  if (!run->current)
    html +=
        Html::element("sup", {{"class", "wb-stale"}, {"title", in_words(phrase::record_is_stale)}},
                      in_words(phrase::stale_mark));
  return html;
}

Html view_output(Page& page, const Subject& subject, const Run* run, const std::string& name,
                 const std::string& alt) {
  if (run == nullptr)
    return tag("p", "wb-missing", in_words({phrase::output_not_recorded, {{"name", name}}}));
  const Output* recorded = run->record.find_output(name);
  if (recorded == nullptr) {
    const std::string text =
        in_words({phrase::output_not_measured, {{"reason", run->record.why_absent(name)}}});
    return tag("figure", "wb-figure",
               tag("p", "wb-missing", text) + tag("figcaption", "", view_label(*run)));
  }
  Output output = *recorded;
  if (!alt.empty()) output.alt = alt;
  Html caption = output.caption.empty() ? Html() : tag("span", "wb-caption", output.caption);
  if (!is_from_a_tool(output)) caption += view_clock_warning(*run);
  caption += view_label(*run, may_hold_estimates(*subject.lesson, *run, output)
                                  ? " · " + in_words(phrase::counts_are_estimates)
                                  : "");
  return tag("figure", "wb-figure",
             view_content(page, subject, *run, output) + tag("figcaption", "", caption));
}

Html view_details(const Run* run) {
  if (run == nullptr) return tag("p", "wb-missing", in_words(phrase::no_run_recorded));
  const Record& record = run->record;
  const Machine& machine = record.machine;
  Html html;
  const auto add = [&](const messages::Message& term, const std::string& text) {
    if (!text.empty()) html += tag("dt", "", in_words(term)) + tag("dd", "", text);
  };
  add(phrase::detail_skipped, record.skipped);
  add(phrase::detail_tools,
      replace_all(join(record.tools, ", "), messages::in_english(phrase::simulators_checks),
                  in_words(phrase::simulators_checks)));
  const messages::Message gpu{phrase::detail_gpu,
                              {{"machine", machine_label(*run)},
                               {"capability", machine.compute_capability},
                               {"count", machine.multiprocessors},
                               {"driver", machine.driver}}};
  add(phrase::detail_machine, machine.is_gpu() ? in_words(gpu) : machine_label(*run));
  add(phrase::detail_compiler, std::string(trim(machine.toolkit + " " + join(record.flags, " "))));
  add(phrase::detail_date,
      run->current ? record.date : in_words({phrase::detail_stale_date, {{"date", record.date}}}));
  html = tag("dl", "wb-details", html) + view_checks(record.checks);

  Table values{{in_words(phrase::name_column), in_words(phrase::value_with_quartiles),
                in_words(phrase::unit_column)},
               {}};
  for (const Value& value : record.values)
    values.rows.push_back({value.name, value.datum, value.unit});
  if (values.rows.empty()) return html;
  return html + folded(in_words(phrase::all_values), view_clock_warning(*run) + view_table(values));
}

}  // namespace workbook
