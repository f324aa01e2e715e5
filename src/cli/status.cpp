#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "driver/editions.hpp"
#include "record/example_status.hpp"
#include "record/example_store.hpp"
#include "record/store.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

void print_json(const std::vector<Shortfall>& shortfalls, const std::vector<TranslationGap>& gaps) {
  Json list = Json::array();
  for (const Shortfall& shortfall : shortfalls) {
    list.push_back({{"id", shortfall.lesson},
                    {"machine", shortfall.machine},
                    {"state", shortfall.state},
                    {"file", shortfall.place.file},
                    {"line", shortfall.place.line},
                    {"message", shortfall.message}});
  }
  for (const TranslationGap& gap : gaps) {
    list.push_back({{"id", ""},
                    {"machine", ""},
                    {"language", gap.language},
                    {"state", gap.is_mistake ? "mistranslated" : "untranslated"},
                    {"file", gap.place.file},
                    {"line", gap.place.line},
                    {"message", gap.message}});
  }
  fmt::print("{}", to_text(list));
}

std::string say_all_is_current(const Course& course, const StoredMachine& machine) {
  const std::size_t examples = list_examples(course.root / "figures", machine.id).size();
  return counted(course.lessons.size(), "lesson") + ", all current" +
         (examples == 0 ? "" : ", as is each of " + counted(examples, "example"));
}

/// That is no shortfall, but an author would want to know.
void mention_lack_of_examples(const Course& course) {
  const auto has_exercises = [&](const std::string& chapter) {
    return fs::is_directory(course.root / "chapters" / chapter / "exercises");
  };
  if (std::none_of(course.chapters.begin(), course.chapters.end(), has_exercises)) return;
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    if (!list_examples(course.root / "figures", machine.id).empty()) return;
  }
  fmt::print(stderr,
             "No exercise's example is recorded, so `build --recorded` draws none. `workbook "
             "regenerate --backend sim` records them.\n");
}

void print_text(const Course& course, const std::vector<Shortfall>& shortfalls) {
  std::map<std::string, int> count_on;
  for (const Shortfall& shortfall : shortfalls) {
    fmt::print("{}\n", error_at(shortfall.place, shortfall.message));
    ++count_on[shortfall.machine];
  }
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    const int count = count_on[machine.id];
    const std::string fine = machine.archived ? "archived" : say_all_is_current(course, machine);
    fmt::print("{}: {}\n", machine.id, count == 0 ? fine : fmt::format("{} to see to", count));
  }
  const auto needs_a_run = [](const Shortfall& shortfall) {
    return shortfall.state == "stale" || shortfall.state == "missing";
  };
  if (std::any_of(shortfalls.begin(), shortfalls.end(), needs_a_run))
    fmt::print(
        "`workbook regenerate` records what is stale or missing, on the machine that it runs "
        "on.\n");
}

void print_gaps(const Course& course, const std::vector<TranslationGap>& gaps) {
  for (const TranslationGap& gap : gaps) {
    fmt::print("{}: {}: {}\n", name_of(gap.place), gap.is_mistake ? "error" : "warning",
               gap.message);
  }
  for (const std::string& language : list_editions(course.root)) {
    const auto count = std::ranges::count(gaps, language, &TranslationGap::language);
    fmt::print("{}: {}\n", language,
               count == 0 ? "all translated" : fmt::format("{} to see to", count));
  }
  if (!gaps.empty()) fmt::print("`workbook translate` brings the PO files up to date.\n");
}

}  // namespace

Exit status_command(const Invocation& invocation, const StatusOptions& options) {
  const Course course = open_course(invocation.course);
  const std::vector<Lesson> lessons = load_lessons(course);
  const std::vector<Shortfall> shortfalls = find_all_shortfalls(course, lessons);
  const std::vector<TranslationGap> gaps = find_translation_gaps(course, lessons);
  if (options.json) {
    print_json(shortfalls, gaps);
  } else {
    print_text(course, shortfalls);
    print_gaps(course, gaps);
    mention_lack_of_examples(course);
  }
  // An edit of prose has never failed `status`, so a passage that awaits its translation does not.
  const bool is_sound = std::ranges::none_of(gaps, &TranslationGap::is_mistake);
  return shortfalls.empty() && is_sound ? Exit::ok : Exit::failed;
}

}  // namespace workbook
