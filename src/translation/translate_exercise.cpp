#include "translation/translate_exercise.hpp"

#include <utility>

#include "translation/languages.hpp"

namespace workbook {
namespace {

/// A note may reach `add_case` through a variable, so any literal counts that does not name an
/// operand, as that of `.input("a", ...)` does.
void translate_case_notes(Exercise& exercise, Translator& translator) {
  const std::vector<Token> tokens = lex(text_in_place(exercise.checker)).tokens;
  bool has_notes = false;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    has_notes = has_notes || (tokens[i - 2].text == "add_case" && tokens[i].text != ")");
  }
  for (std::size_t i = 3; has_notes && i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const bool names_something =
        tokens[i - 3].text == "." && tokens[i - 2].text != "add_case" && tokens[i - 1].text == "(";
    if (token.kind != Token::Kind::string || token.text[0] != '"' || names_something) continue;
    const std::string note = token.text.substr(1, token.text.size() - 2);
    exercise.case_notes[note] = translator.label(
        {"case", note, {translator.source(), token.line}, "Says what a test case is like"});
  }
}

}  // namespace

Exercise translated(Exercise exercise, Translator& translator) {
  exercise.title =
      translator.passage({Passage::Kind::heading, exercise.title, exercise.title_line});
  exercise.task = translator.prose(exercise.task);
  for (Excerpt& hint : exercise.hints) hint = translator.prose(hint);
  exercise.explanation = translator.prose(exercise.explanation);
  translate_case_notes(exercise, translator);
  return exercise;
}

Exercise translated(Exercise exercise, const fs::path& root, const std::string& language) {
  if (language.empty() || !fs::is_directory(root / "translations" / language)) return exercise;
  const PoFile file = load_po(root, po_path(language, exercise.name.path()));
  Translator translator(file, exercise.name.path());
  return translated(std::move(exercise), translator);
}

}  // namespace workbook
