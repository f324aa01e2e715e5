#pragma once

#include "exercise/exercise.hpp"
#include "translation/translator.hpp"

namespace workbook {

/// With its title, task, hints, explanation and the notes of its cases translated. Its code and its
/// copies stay as they are, so a verdict and a student's progress are the same in every language.
Exercise translated(Exercise exercise, Translator& translator);

/// As the course at `root` has it in `language`. Without such an edition it stays as it is, unmarked.
Exercise translated(Exercise exercise, const fs::path& root, const std::string& language);

}  // namespace workbook
