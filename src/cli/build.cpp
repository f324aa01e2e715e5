#include <algorithm>

#include "cli/commands.hpp"
#include "driver/editions.hpp"
#include "driver/engine.hpp"
#include "driver/site.hpp"
#include "record/example_status.hpp"
#include "support/process.hpp"

namespace workbook {

Exit build_command(const Invocation& invocation, const BuildOptions& options) {
  if (!options.formats.machine.empty() && !options.formats.any()) {
    throw Error("--machine is for --pdf and --slides; the site holds every machine's results");
  }
  const Course course = open_course(invocation.course);
  const std::vector<Lesson> lessons = load_lessons(course);
  Exit exit = Exit::ok;
  std::optional<LocalRecords> local;
  if (!options.source.recorded) {
    Engine engine(course, choose_target(options.source.backend));
    exit = engine.run_lessons(course.lessons, "capture");
    local = engine.config().records();
  }
  const SiteOptions site{
      .exercises = {.solutions = !options.no_solutions, .run_examples = !options.source.recorded},
      .browser = !options.source.no_browser,
      .translations = !options.source.no_translations,
      .formats = options.formats};
  exit = std::max(exit, write_site(course, lessons, local ? &*local : nullptr, site));
  if (!options.strict) return exit;
  for (const Shortfall& shortfall : find_all_shortfalls(course, lessons)) {
    to_stderr(error_at(shortfall.place, shortfall.message) + '\n');
    exit = std::max(exit, Exit::failed);
  }
  if (options.source.no_translations) return exit;
  for (const TranslationGap& gap : find_translation_gaps(course, lessons)) {
    if (!gap.is_mistake)
      to_stderr(error_at(gap.place, gap.message) + '\n');  // Or it is said already.
    exit = std::max(exit, Exit::failed);
  }
  return exit;
}

}  // namespace workbook
