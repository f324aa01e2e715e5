#include "classroom/translations_copy.hpp"

#include <algorithm>
#include <set>

#include "exercise/catalogue.hpp"
#include "literate/links.hpp"
#include "support/text.hpp"
#include "translation/languages.hpp"
#include "translation/translate_exercise.hpp"

namespace workbook {
namespace {

/// A diagram's labels stay, since its own file is copied.
void keep_what_is_shown(PoFile& file, const Exercise& exercise) {
  Translator translator(file, exercise.name.path());
  translated(exercise, translator);
  std::set<std::string> shown;
  for (const Wanted& wanted : translator.tally().wanted) shown.insert(wanted.source);
  std::erase_if(file.entries, [&](const PoEntry& entry) {
    return !entry.is_header() && entry.context != "diagram" && !shown.contains(entry.source);
  });
}

PoFile abridged(const PoFile& file, const fs::path& source, const LeftOut& left_out) {
  const std::string as_page = fs::path(source).replace_extension(".md");
  const auto shorten = [&](const std::string& text) {
    const std::string shorter = abridge(as_page, text, left_out);
    return trim(shorter) == trim(text) ? text : std::string(trim(shorter));
  };
  PoFile result{file.path};
  std::set<std::pair<std::string, std::string>> seen;
  for (const PoEntry& entry : file.entries) {
    if (!entry.is_usable()) continue;
    PoEntry bare{entry.context, shorten(entry.source), shorten(entry.translation)};
    if (seen.emplace(bare.context, bare.source).second) result.entries.push_back(std::move(bare));
  }
  return result;
}

}  // namespace

std::map<std::string, std::string> copy_translations(
    const Course& course, const std::string& language,
    const std::map<std::string, std::string>& copied, const LeftOut& left_out) {
  const std::vector<ExerciseName> exercises = list_exercises(course);
  std::map<std::string, std::string> files;
  for (const auto& [path, bytes] : copied) {
    if (!has_prose(path) || !fs::exists(course.root / po_path(language, path))) continue;
    PoFile file = abridged(load_po(course.root, po_path(language, path)), path, left_out);
    if (fs::path(path).parent_path().filename() == "exercises") {
      const auto name = std::ranges::find(exercises, path, &ExerciseName::path);
      if (name == exercises.end()) continue;
      keep_what_is_shown(file, parse_exercise(*name, bytes));
    }
    files[file.path] = text_of(file);
  }
  return files;
}

}  // namespace workbook
