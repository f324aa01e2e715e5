#include "messages/message.hpp"

#include <algorithm>
#include <cstdio>

#include "messages/catalogue.hpp"
#include "messages/phrase.hpp"

namespace messages {
namespace {

using TextOf = std::string_view (*)(std::string_view id);

std::string word(const Message& message, TextOf text_of);

std::string spell(const Argument& argument, TextOf text_of) {
  if (const auto* number = std::get_if<std::int64_t>(&argument.value)) {
    return std::to_string(*number);
  }
  if (const auto* text = std::get_if<std::string>(&argument.value)) return *text;
  return word(std::get<Message>(argument.value), text_of);
}

Piece fill_in(std::string_view placeholder, const Message& message, TextOf text_of) {
  const std::string_view name = argument_name(placeholder);
  const Argument* argument = message.find(name);
  if (argument == nullptr) return {'{' + std::string(placeholder) + '}', ""};
  const std::string spelling = spell(*argument, text_of);
  if (name == placeholder) return {spelling, argument->name};
  const std::string_view forms = placeholder.substr(name.size() + 1);
  const std::size_t bar = forms.find('|');
  return {std::string(spelling == "1" ? forms.substr(0, bar) : forms.substr(bar + 1)), ""};
}

std::vector<Piece> cut(const Message& message, TextOf text_of) {
  const std::string_view text = text_of(message.id);
  if (text.empty()) return {{message.id, ""}};
  std::vector<Piece> pieces(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '{') {
      pieces.back().text += text[at];
    } else if (text[at + 1] == '{') {
      pieces.back().text += text[++at];
    } else {
      pieces.push_back(fill_in(next_placeholder(text, at), message, text_of));
      pieces.emplace_back();
    }
  }
  return pieces;
}

std::string word(const Message& message, TextOf text_of) {
  std::string sentence;
  for (const Piece& piece : cut(message, text_of)) sentence += piece.text;
  return sentence;
}

}  // namespace

const Argument* Message::find(std::string_view name) const {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  return found == arguments.end() ? nullptr : &*found;
}

bool Message::operator==(const Message& other) const {
  return to_json(*this) == to_json(other);
}

std::string in_words(const Message& message) {
  return word(message, text_in_use);
}

std::string in_english(const Message& message) {
  return word(message, text_in_english);
}

std::vector<Piece> pieces_of(const Message& message) {
  return cut(message, text_in_use);
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      char escape[sizeof "\\u0000"];
      std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(c));
      json += escape;
      continue;
    }
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
  return json + '"';
}

std::string to_json(const Message& message) {
  std::string json = "{\"id\":" + json_string(message.id) + ",\"arguments\":{";
  for (const Argument& argument : message.arguments) {
    if (&argument != &message.arguments.front()) json += ',';
    json += json_string(argument.name) + ':';
    if (const auto* inner = std::get_if<Message>(&argument.value)) {
      json += to_json(*inner);
    } else if (const auto* text = std::get_if<std::string>(&argument.value)) {
      json += json_string(*text);
    } else {
      json += spell(argument, text_in_english);
    }
  }
  return json + "}}";
}

}  // namespace messages
