#include "weave/sentence.hpp"

#include <algorithm>

#include "translation/translator.hpp"

namespace workbook {

Html sentence(std::string_view id, std::span<const Filling> fillings) {
  messages::Message message;
  message.id = id;
  for (const Filling& filling : fillings) message.arguments.push_back(filling.argument);
  Html html;
  for (const messages::Piece& piece : pieces_of(message)) {
    const auto filling = std::ranges::find_if(
        fillings, [&](const Filling& one) { return one.argument.name == piece.argument; });
    html += filling != fillings.end() ? filling->html : piece.text;
  }
  return html;
}

Html then(const Html& first, const Html& second) {
  if (second.empty()) return first;
  return sentence(phrase::site_sentences, {{"first", first}, {"second", second}});
}

std::string then_text(const std::string& first, const std::string& second) {
  if (second.empty()) return first;
  return in_words({phrase::site_sentences, {{"first", first}, {"second", second}}});
}

std::string heading(int level, const messages::Message& text) {
  return std::string(level, '#') + ' ' + anchored_heading(in_words(text), in_english(text));
}

}  // namespace workbook
