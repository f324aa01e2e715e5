#pragma once

#include "translation/translator.hpp"
#include "weave/choices.hpp"

namespace workbook {

/// Translates the captions, labels, units and checks in a lesson's runs. What a program printed
/// stays, and so does a text that a claim compares.
void translate_records(Subject& subject, Translator& translator);

}  // namespace workbook
