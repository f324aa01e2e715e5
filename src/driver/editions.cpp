#include "driver/editions.hpp"

#include "driver/installation.hpp"
#include "driver/manuscript.hpp"
#include "driver/shown_exercises.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string opening_words(const std::string& text) {
  constexpr std::size_t most = 8;
  std::vector<std::string> words = split(text, " \n");
  if (words.size() > most) words.insert(words.erase(words.begin() + most, words.end()), "...");
  return join(words, " ");
}

void add_gaps(const Tally& tally, const std::string& language, std::vector<TranslationGap>& gaps) {
  for (const auto& [place, fault] : tally.faults) gaps.push_back({language, true, place, fault});
  for (const Wanted& wanted : tally.wanted) {
    if (wanted.is_translated) continue;
    gaps.push_back({language, false, wanted.place.file.empty() ? Place{tally.path} : wanted.place,
                    "not translated into " + language + ": " + opening_words(wanted.source)});
  }
}

}  // namespace

TranslatedPhrases load_phrases(const fs::path& root, const std::string& language) {
  return translate_phrases(load_po(root, phrases_path(root, installation().project, language)));
}

Edition load_edition(const Manuscript& original, const std::string& language) {
  return make_edition(original, language,
                      [&](const std::string& path) { return load_po(original.course.root, path); });
}

std::vector<Tally> survey_edition(const Course& course, const std::vector<Lesson>& lessons,
                                  const std::string& language) {
  Manuscript manuscript = load_manuscript(course, lessons, nullptr);
  manuscript.exercises = exercises_to_show(course, {.solutions = true, .run_examples = false});
  std::vector<Tally> tallies = load_edition(manuscript, language).tallies;
  Tally phrases = load_phrases(course.root, language).tally;
  if (fs::path(phrases.path).is_relative()) tallies.push_back(std::move(phrases));
  return tallies;
}

std::vector<TranslationGap> find_translation_gaps(const Course& course,
                                                  const std::vector<Lesson>& lessons) {
  std::vector<TranslationGap> gaps;
  for (const std::string& language : list_editions(course.root)) {
    for (const Tally& tally : survey_edition(course, lessons, language)) {
      add_gaps(tally, language, gaps);
    }
  }
  return gaps;
}

}  // namespace workbook
