// A link or a piece of code may stand anywhere in a translated sentence, so it is an argument too.
#pragma once

#include <concepts>
#include <span>
#include <string>

#include "messages/page_phrases.hpp"
#include "messages/site_phrases.hpp"
#include "weave/html.hpp"

namespace workbook {

namespace phrase = messages::phrase;
using messages::in_words;

struct Filling {
  Filling(std::string_view name, std::integral auto number)
      : argument(name, number), html(std::to_string(number)) {}
  Filling(std::string_view name, Html markup) : argument(name, ""), html(std::move(markup)) {}

  messages::Argument argument;
  Html html;
};

Html sentence(std::string_view id, std::span<const Filling> fillings);

template <std::size_t Count>
Html sentence(messages::Phrase<Count> phrase, const Filling (&fillings)[Count]) {
  return sentence(phrase.id, fillings);
}

/// Two sentences, with the space that the language puts between them, if any.
Html then(const Html& first, const Html& second);
std::string then_text(const std::string& first, const std::string& second);

/// The Markdown of a heading that the workbook adds. A link to it holds in every language.
std::string heading(int level, const messages::Message& text);

}  // namespace workbook
