#include "weave/choices.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"
#include "weave/sentence.hpp"

namespace workbook {

std::string key_of(const Run& run) {
  return run.local ? "local" : url_of(run.record.machine.id);
}

std::string machine_label(const Machine& machine) {
  const bool is_ours = machine.name == messages::in_english(phrase::simulator_name);
  return (is_ours ? in_words(phrase::simulator_name) : machine.name) +
         (machine.id == machine_id(machine.name) ? "" : " (" + machine.id + ")");
}

std::string machine_label(const Run& run) {
  const std::string label = machine_label(run.record.machine);
  return run.local ? in_words({phrase::machine_of_this_build, {{"machine", label}}}) : label;
}

std::string provenance(const Run& run) {
  return machine_label(run) + " · " + run.record.machine.toolkit + " · " + run.record.date;
}

std::vector<const Run*> choices_of(const Subject& subject) {
  std::vector<const Run*> choices;
  std::set<std::string> simulators;  // One good run of a simulator is as good as another.
  for (const Run& run : subject.runs) {
    const bool is_simulator = run.current && !run.record.failure && !run.record.machine.is_gpu();
    if (!is_simulator || simulators.insert(run.record.machine.id).second) choices.push_back(&run);
  }
  return choices;
}

Html selector(const std::vector<const Run*>& choices) {
  if (choices.empty()) return {};
  if (choices.size() == 1)
    return tag("p", "wb-machines",
               sentence(phrase::results_from, {{"machine", machine_label(*choices[0])}}));
  Html options;
  for (const Run* run : choices) {
    Html label = machine_label(*run);
    if (!run->current || run->record.failure) {
      label = sentence(run->current ? phrase::machine_has_failed : phrase::machine_is_stale,
                       {{"machine", label}});
    }
    options += Html::element("option", {{"value", key_of(*run)}}, label);
  }
  // Disabled until the script that makes it work has loaded.
  const Html select = Html::element("select", {{"disabled", "disabled"}}, options);
  return tag("p", "wb-machines",
             tag("label", "", sentence(phrase::results_from, {{"machine", select}})));
}

const Run* run_for(const Subject& subject, const Run& choice,
                   const std::function<bool(const Record&)>& has) {
  const std::vector<Run>& runs = subject.runs;
  if (runs.empty()) return nullptr;
  const auto same = std::find_if(runs.begin(), runs.end(),
                                 [&](const Run& run) { return key_of(run) == key_of(choice); });
  const Run& run = same != runs.end() ? *same : runs.front();
  if (has(run.record) || !run.record.machine.is_gpu() || !run.record.is_complete()) return &run;
  const auto simulated = std::find_if(runs.begin(), runs.end(), [&](const Run& other) {
    return other.current && !other.record.machine.is_gpu() && has(other.record);
  });
  return simulated != runs.end() ? &*simulated : &run;
}

Html variants(const std::string& element, const std::vector<const Run*>& choices,
              const std::function<const Run*(const Run& choice)>& pick,
              const std::function<Html(const Run*)>& draw) {
  if (choices.empty()) return tag(element, "", draw(nullptr));
  std::vector<const Run*> runs;
  std::map<const Run*, std::vector<std::string>> keys;
  for (const Run* choice : choices) {
    const Run* run = pick(*choice);
    if (!keys.contains(run)) runs.push_back(run);
    keys[run].push_back(key_of(*choice));
  }
  Html html;
  for (const Run* run : runs) {
    const Html::Attributes attributes{{"data-machines", join(keys[run], " ")},
                                      {"hidden", run == runs.front() ? "" : "hidden"}};
    html += Html::element(element, attributes, draw(run));
  }
  return html;
}

}  // namespace workbook
