#include "record/example_status.hpp"

#include <algorithm>

#include "record/example_store.hpp"
#include "record/store.hpp"

namespace workbook {
namespace {

void add_example_shortfalls(const Course& course, const std::string& machine,
                            std::vector<Shortfall>& shortfalls) {
  for (const Exercise& exercise : load_exercises(course)) {
    const ExerciseName& name = exercise.name;
    const std::optional<Example> example =
        load_example(example_file(course.root / "figures", machine, name));
    if (!example) {
      shortfalls.push_back({name.id,
                            machine,
                            "missing",
                            {name.path()},
                            "exercise " + name.id + " has no example on " + machine});
    } else if (!is_current(*example, fingerprint_example(exercise, course))) {
      shortfalls.push_back({name.id,
                            machine,
                            "stale",
                            {name.path()},
                            "the example of exercise " + name.id + " is stale on " + machine +
                                ": its code changed after it was recorded"});
    }
  }
}

}  // namespace

std::vector<Shortfall> find_all_shortfalls(const Course& course,
                                           const std::vector<Lesson>& lessons) {
  std::vector<Shortfall> shortfalls = find_shortfalls(course, lessons);
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    if (machine.archived || list_examples(course.root / "figures", machine.id).empty()) continue;
    add_example_shortfalls(course, machine.id, shortfalls);
  }
  for (const Shortfall& orphan : find_orphaned_examples(course)) shortfalls.push_back(orphan);
  std::stable_sort(shortfalls.begin(), shortfalls.end(),
                   [](const Shortfall& a, const Shortfall& b) { return a.machine < b.machine; });
  return shortfalls;
}

std::vector<Shortfall> find_orphaned_examples(const Course& course) {
  std::vector<Shortfall> orphans;
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    for (const ExerciseName& name : list_examples(course.root / "figures", machine.id)) {
      if (fs::exists(course.root / name.path())) continue;
      orphans.push_back({name.id,
                         machine.id,
                         "orphan",
                         {example_file("figures", machine.id, name)},
                         "this example's exercise is gone; `workbook prune` removes the example"});
    }
  }
  return orphans;
}

}  // namespace workbook
