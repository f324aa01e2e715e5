#include "driver/regenerate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/engine.hpp"
#include "record/noise.hpp"
#include "record/status.hpp"
#include "record/store.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

void require_folder_name(const std::string& id) {
  const auto is_plain = [](char c) { return is_name_character(c) || c == '-' || c == '.'; };
  if (std::all_of(id.begin(), id.end(), is_plain) && !id.starts_with('.') && id != "local") return;
  throw Error("'" + id + "' cannot name a machine: use letters, digits, - and _, and not 'local'");
}

Target reach_machine(const Course& course, WantedBackend wanted, const Recording& recording) {
  require_folder_name(recording.machine);
  if (recording.device) use_device(*recording.device);
  const std::vector<std::string> launcher = read_launcher(recording.launcher);
  // Whoever picks a device does not want the simulator in its stead.
  Target target = choose_target(recording.device && !wanted ? Backend::gpu : wanted, launcher);
  if (!launcher.empty()) target.jobs = recording.jobs;
  Machine& machine = *target.hardware.machine;
  if (!recording.machine.empty()) machine.id = recording.machine;

  const std::optional<Machine> owner = load_machine(course.root / "figures", machine.id);
  if (owner && owner->name != machine.name) {
    throw Error({"figures/" + machine.id},
                "these are the records of " + owner->name + ", not of " + machine.name +
                    "; choose another name with --machine, or remove the folder");
  }
  return target;
}

void warn_of_noise(const Course& course, const Machine& machine, const LessonName& name) {
  const auto record = load_record(record_folder(course.root / "figures", machine.id, name));
  const std::vector<std::string> noisy = record ? noisy_names(*record) : std::vector<std::string>{};
  if (noisy.empty()) return;
  fmt::print(stderr, "{}: warning: noisy timings, with quartiles over {:.0f}% apart: {}\n",
             name.path(), 100 * noisy_spread, join(noisy, ", "));
}

Exit report_claims(const Course& course, const Machine& machine) {
  Exit exit = Exit::ok;
  for (const Shortfall& shortfall : find_shortfalls(course, load_lessons(course))) {
    if (shortfall.machine != machine.id || shortfall.state != "claim-fails") continue;
    to_stderr(error_at(shortfall.place, shortfall.message) + '\n');
    exit = Exit::failed;
  }
  return exit;
}

}  // namespace

Exit regenerate(const Course& course, const std::vector<std::string>& ids, bool all,
                WantedBackend backend, const Recording& recording) {
  std::vector<LessonName> names = select_lessons(course, ids);
  const Target reached = reach_machine(course, backend, recording);
  const Machine& machine = *reached.hardware.machine;
  Engine engine(course, reached);
  const BuildConfig config = engine.config();
  if (all || !ids.empty()) {
    engine.forget_runs(names);
  } else {
    std::erase_if(names, [&](const LessonName& name) {
      const fs::path marker = config.pending_marker(name);
      const bool undone = fs::exists(marker) && read_file(marker) == machine.id;
      return !undone && is_recorded(course, name, machine);
    });
  }
  for (const LessonName& name : names) write_file(config.pending_marker(name), machine.id);

  const Exit exit = engine.run_lessons(names, "figure");
  std::erase_if(names,
                [&](const LessonName& name) { return fs::exists(config.pending_marker(name)); });
  for (const LessonName& name : names) warn_of_noise(course, machine, name);
  fmt::print(stderr, "Recorded {} in figures/{}.\n", counted(names.size(), "lesson"), machine.id);
  for (const Shortfall& orphan : find_orphans(course)) {
    if (orphan.machine == machine.id)
      to_stderr(orphan.place.file + ": warning: " + orphan.message + '\n');
  }
  return std::max(exit, report_claims(course, machine));
}

}  // namespace workbook
