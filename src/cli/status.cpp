#include "record/status.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "record/store.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

void print_json(const std::vector<Shortfall>& shortfalls) {
  Json list = Json::array();
  for (const Shortfall& shortfall : shortfalls) {
    list.push_back({{"id", shortfall.lesson},
                    {"machine", shortfall.machine},
                    {"state", shortfall.state},
                    {"file", shortfall.place.file},
                    {"line", shortfall.place.line},
                    {"message", shortfall.message}});
  }
  fmt::print("{}", to_text(list));
}

void print_text(const Course& course, const std::vector<Shortfall>& shortfalls) {
  std::map<std::string, int> count_on;
  for (const Shortfall& shortfall : shortfalls) {
    fmt::print("{}\n", error_at(shortfall.place, shortfall.message));
    ++count_on[shortfall.machine];
  }
  for (const StoredMachine& machine : list_machines(course.root / "figures")) {
    const int count = count_on[machine.id];
    const std::string fine =
        machine.archived ? "archived" : counted(course.lessons.size(), "lesson") + ", all current";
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

}  // namespace

Exit status_command(const Invocation& invocation, const StatusOptions& options) {
  const Course course = open_course(invocation.course);
  const std::vector<Shortfall> shortfalls = find_shortfalls(course, load_lessons(course));
  options.json ? print_json(shortfalls) : print_text(course, shortfalls);
  return shortfalls.empty() ? Exit::ok : Exit::failed;
}

}  // namespace workbook
