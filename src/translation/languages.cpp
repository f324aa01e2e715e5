#include "translation/languages.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace workbook {

std::string language_code(const std::string& spelling) {
  const std::vector<std::string> parts =
      split(lower_case(spelling.substr(0, spelling.find_first_of(".@"))), "-_");
  const auto is_short_word = [](const std::string& part) {
    return (part.size() == 2 || part.size() == 3) &&
           std::ranges::all_of(part, [](char c) { return c >= 'a' && c <= 'z'; });
  };
  return parts.size() <= 2 && std::ranges::all_of(parts, is_short_word) ? join(parts, "-") : "";
}

std::string locale_of(const std::string& language) {
  if (language == "zh") return "zh_CN";
  std::string locale = language;
  if (const std::size_t dash = locale.find('-'); dash != std::string::npos) {
    locale[dash] = '_';
    for (std::size_t at = dash + 1; at < locale.size(); ++at) locale[at] += 'A' - 'a';
  }
  return locale;
}

std::vector<std::string> list_editions(const fs::path& root) {
  std::vector<std::string> languages;
  for (const fs::path& folder : list_folder(root / "translations")) {
    if (!fs::is_directory(folder)) continue;
    languages.push_back(folder.filename());
    if (language_code(languages.back()) == languages.back()) continue;
    throw Error({"translations/" + languages.back()},
                "name this folder after its language, in small letters, as in de or pt-br");
  }
  return languages;
}

std::string po_path(const std::string& language, const std::string& source) {
  return fs::path("translations") / language / fs::path(source).replace_extension(".po");
}

std::string course_po_path(const std::string& language) {
  return "translations/" + language + "/course.po";
}

PoFile load_po(const fs::path& root, const std::string& path) {
  return fs::exists(root / path) ? parse_po(path, read_file(root / path)) : PoFile{path};
}

std::string phrases_path(const fs::path& root, const fs::path& project,
                         const std::string& language) {
  std::string own = "translations/" + language + "/workbook.po";
  if (fs::exists(root / own)) return own;
  for (const std::string& code : {language, language.substr(0, language.find('-'))}) {
    const fs::path shipped = fs::path(shipped_phrases_folder) / (code + ".po");
    if (fs::exists(project / shipped)) return project == root ? shipped : project / shipped;
  }
  return own;
}

TranslatedPhrases translate_phrases(const PoFile& file) {
  Translator translator(file, file.path);
  messages::Catalogue catalogue;
  for (const auto& [id, text] : messages::english_phrases()) {
    std::string translation = translator.phrase(std::string(id), std::string(text));
    if (!translation.empty()) catalogue.emplace(id, std::move(translation));
  }
  return {std::move(catalogue), translator.tally()};
}

}  // namespace workbook
