#include "driver/terminal_language.hpp"

#include <cstdlib>
#include <utility>

#include "driver/editions.hpp"
#include "driver/installation.hpp"
#include "exercise/briefing.hpp"
#include "messages/catalogue_file.hpp"
#include "translation/choice.hpp"
#include "translation/translate_exercise.hpp"

namespace workbook {
namespace {

constexpr const char* language_variable = "WORKBOOK_LANGUAGE";

std::string value_of_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

messages::Catalogue catalogue_for(const fs::path& root, const std::string& language) {
  return language.empty() ? messages::Catalogue() : load_phrases(root, language).catalogue;
}

}  // namespace

std::string wanted_language(const fs::path& root, const std::string& option) {
  const std::set<std::string> offered = languages_on_offer(root, installation().project);
  const std::string name = option.empty() ? value_of_variable(language_variable) : option;
  return name.empty() ? language_of_locale(value_of_variable, offered)
                      : language_named(name, offered);
}

TerminalLanguage::TerminalLanguage(const fs::path& root, const std::string& language) {
  setenv("LANGUAGE", "C", 1);
  unsetenv(language_variable);
  unsetenv(messages::catalogue_variable);
  messages::Catalogue catalogue = catalogue_for(root, language);
  if (catalogue.empty()) return;
  // CMake and Ninja stand between us and the compiler, so only the environment reaches it.
  const fs::path file = scratch_.emplace().path() / "phrases";
  write_file(file, messages::pack_catalogue(catalogue));
  setenv(messages::catalogue_variable, file.c_str(), 1);
  speaking_.emplace(std::move(catalogue));
}

std::vector<std::string> starters_in_all_languages(const Course& course, const ExerciseName& name) {
  const Exercise original = load_exercise(course, name);
  std::set<std::string> languages = languages_on_offer(course.root, installation().project);
  languages.emplace();  // The course's own words, among English phrases.
  std::vector<std::string> starters;
  for (const std::string& language : languages) {
    const messages::Speaking speaking(catalogue_for(course.root, language));
    starters.push_back(starter_file(translated(original, course.root, language)));
  }
  return starters;
}

}  // namespace workbook
