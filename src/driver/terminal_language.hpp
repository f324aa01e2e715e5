// Only a student's commands speak another language than English. The rest make records, marks and
// sites, which must not depend on who asks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exercise/exercise.hpp"
#include "messages/catalogue.hpp"

namespace workbook {

/// What `option` names, or else WORKBOOK_LANGUAGE, or else the locale. Empty for no translation.
/// Throws if one of the first two names a language that there is none for.
std::string wanted_language(const fs::path& root, const std::string& option);

/// While this lives, this process and the simulator's speak `language`. All other tools are made to
/// speak English, because their messages are read for words such as "error".
class TerminalLanguage {
 public:
  TerminalLanguage(const fs::path& root, const std::string& language);

 private:
  std::optional<messages::Speaking> speaking_;
  std::optional<ScratchFolder> scratch_;  ///< Holds the simulator's copy of the catalogue.
};

/// Every file that `exercise start` may have written for this exercise.
std::vector<std::string> starters_in_all_languages(const Course& course, const ExerciseName& name);

}  // namespace workbook
