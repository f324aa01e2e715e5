#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "driver/editions.hpp"
#include "support/text.hpp"
#include "translation/update.hpp"

namespace workbook {
namespace {

/// The PO files that translate nothing in the course, from its folder.
std::vector<PoFile> left_over(const Course& course, const std::string& language,
                              const std::vector<Tally>& tallies) {
  std::vector<PoFile> files;
  for (const fs::path& file : list_files_below(course.root / "translations" / language)) {
    const std::string path = file.lexically_relative(course.root);
    if (!path.ends_with(".po") || std::ranges::count(tallies, path, &Tally::path) > 0) continue;
    files.push_back(load_po(course.root, path));
  }
  return files;
}

/// A renamed lesson is known by its text: a left-over file translates most of it.
void follow_renames(const Course& course, const std::string& language,
                    const std::vector<Tally>& tallies) {
  for (const PoFile& file : left_over(course, language, tallies)) {
    const auto heir = std::ranges::find_if(tallies, [&](const Tally& tally) {
      return !fs::exists(course.root / tally.path) &&
             2 * count_served(file, tally.wanted) > tally.wanted.size();
    });
    if (heir == tallies.end()) {
      fmt::print(stderr, "{}: warning: this translates nothing in the course\n", file.path);
      continue;
    }
    fs::create_directories((course.root / heir->path).parent_path());
    fs::rename(course.root / file.path, course.root / heir->path);
    fmt::print("Moved {} to {}\n", file.path, heir->path);
  }
}

void update_edition(const Course& course, const std::vector<Lesson>& lessons,
                    const std::string& language) {
  std::size_t written = 0;
  std::size_t passages = 0;
  std::size_t lacking = 0;
  const std::vector<Tally> tallies = survey_edition(course, lessons, language);
  follow_renames(course, language, tallies);
  for (const Tally& tally : tallies) {
    const PoFile file = updated(load_po(course.root, tally.path), tally.wanted, language);
    written += update_file(course.root / tally.path, text_of(file)) ? 1 : 0;
    passages += tally.wanted.size();
    lacking += tally.wanted.size() - count_served(file, tally.wanted);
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
