// The files behind a course's editions. Building, `status` and `translate` all begin here.
#pragma once

#include <string>
#include <vector>

#include "translation/languages.hpp"
#include "weave/edition.hpp"

namespace workbook {

/// The workbook's own phrases, as the course or else the workbook translates them.
TranslatedPhrases load_phrases(const fs::path& root, const std::string& language);

/// Make this while speaking its language.
Edition load_edition(const Manuscript& original, const std::string& language);

/// All that a translator is asked for: what the pages show of figures/ and of every solution, and
/// the workbook's phrases if this course is the place to translate them.
std::vector<Tally> survey_edition(const Course& course, const std::vector<Lesson>& lessons,
                                  const std::string& language);

/// Where an edition has fallen behind, or says something else than the original.
struct TranslationGap {
  std::string language;
  bool is_mistake;
  Place place;  ///< Of the passage, or of a mistaken translation.
  std::string message;
};

/// In all of the course's editions.
std::vector<TranslationGap> find_translation_gaps(const Course& course,
                                                  const std::vector<Lesson>& lessons);

}  // namespace workbook
