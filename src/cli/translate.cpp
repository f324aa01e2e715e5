#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "driver/editions.hpp"
#include "support/text.hpp"
#include "translation/update.hpp"

namespace workbook {
namespace {

void update_edition(const Course& course, const std::vector<Lesson>& lessons,
                    const std::string& language) {
  std::size_t written = 0;
  std::size_t passages = 0;
  std::size_t lacking = 0;
  for (const Tally& tally : survey_edition(course, lessons, language)) {
    const PoFile file = updated(load_po(course.root, tally.path), tally.wanted, language);
    written += update_file(course.root / tally.path, text_of(file)) ? 1 : 0;
    passages += tally.wanted.size();
    lacking += std::ranges::count(tally.wanted, false, &Wanted::is_translated);
  }
  fmt::print("translations/{}: wrote {}; {} of {} to translate\n", language,
             counted(written, "file"), lacking, counted(passages, "passage"));
}

}  // namespace

Exit translate_command(const Invocation& invocation, const TranslateOptions& options) {
  const Course course = open_course(invocation.course);
  std::vector<std::string> languages = list_editions(course.root);
  if (!options.language.empty()) languages = {language_code(options.language)};
  if (languages.empty() || languages[0].empty()) {
    throw Error("name the language by its code, as in `workbook translate de` or `pt-br`");
  }
  const std::vector<Lesson> lessons = load_lessons(course);
  for (const std::string& language : languages) update_edition(course, lessons, language);
  return Exit::ok;
}

}  // namespace workbook
