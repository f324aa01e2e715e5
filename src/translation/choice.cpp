#include "translation/choice.hpp"

#include <vector>

#include "support/text.hpp"
#include "translation/languages.hpp"

namespace workbook {
namespace {

std::string closest_offer(const std::string& name, const std::set<std::string>& offered) {
  for (const std::string& spelling : {name, name.substr(0, name.find_first_of("-_"))}) {
    if (std::string code = language_code(spelling); offered.contains(code)) return code;
  }
  return "";
}

/// Translations are printed as UTF-8, which a terminal set to GBK would show as nonsense.
bool names_another_encoding(const std::string& locale) {
  const std::size_t dot = locale.find('.');
  return dot != std::string::npos &&
         !replace_all(lower_case(locale.substr(dot + 1)), "-", "").starts_with("utf8");
}

}  // namespace

std::set<std::string> languages_on_offer(const fs::path& root, const fs::path& project) {
  std::set<std::string> offered{"en"};
  for (const fs::path& folder : {root / "translations", project / shipped_phrases_folder}) {
    for (const fs::path& entry : list_folder(folder)) {
      const std::string name = entry.stem();
      if (language_code(name) == name) offered.insert(name);
    }
  }
  return offered;
}

std::string language_named(const std::string& name, const std::set<std::string>& offered) {
  std::string language = closest_offer(name, offered);
  if (!language.empty()) return language;
  throw Error("there is no translation into '" + name + "'; the languages are " +
              join({offered.begin(), offered.end()}, ", "));
}

std::string language_of_locale(const std::function<std::string(const char*)>& variable,
                               const std::set<std::string>& offered) {
  std::string locale;
  for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
    if (locale.empty()) locale = variable(name);
  }
  if (locale == "C" || locale == "POSIX" || names_another_encoding(locale)) return "";
  const std::string preferences = variable("LANGUAGE");
  for (const std::string& wanted : split(preferences.empty() ? locale : preferences, ":")) {
    if (wanted == "C" || wanted == "POSIX") break;
    if (std::string language = closest_offer(wanted, offered); !language.empty()) return language;
  }
  return "";
}

}  // namespace workbook
