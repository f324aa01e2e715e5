// What one part tells a person travels as a phrase's id and its arguments, and becomes a sentence
// only at the edge. So a later part can change what is said without reading English, and another
// language needs only another catalogue.
//
// Simulated programs link this folder, so it uses nothing but the standard library.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace messages {

/// An entry of the catalogue. Its type counts its arguments, so that none can be forgotten.
template <std::size_t ArgumentCount>
struct Phrase {
  std::string_view id;
};

struct Argument;

struct Message {
  Message() = default;
  Message(Phrase<0> phrase);
  template <std::size_t Count>
  Message(Phrase<Count> phrase, const Argument (&values)[Count]);

  bool empty() const { return id.empty(); }
  template <std::size_t Count>
  bool is(Phrase<Count> phrase) const {
    return id == phrase.id;
  }
  /// Null if there is no argument of that name.
  const Argument* find(std::string_view name) const;
  /// Null unless there is an argument of that name and type.
  template <class T>
  const T* argument(std::string_view name) const;
  bool operator==(const Message& other) const;

  std::string id;
  std::vector<Argument> arguments;
};

/// A text is a name or other data of the user's. Words of ours are a Message.
struct Argument {
  Argument(std::string_view key, std::integral auto number)
      : name(key), value(static_cast<std::int64_t>(number)) {
    if (number > 0 && static_cast<std::int64_t>(number) < 0) value = std::to_string(number);
  }
  Argument(std::string_view key, std::string_view text) : name(key), value(std::string(text)) {}
  Argument(std::string_view key, Message message) : name(key), value(std::move(message)) {}

  std::string name;
  std::variant<std::int64_t, std::string, Message> value;
};

inline Message::Message(Phrase<0> phrase) : id(phrase.id) {}

template <std::size_t Count>
Message::Message(Phrase<Count> phrase, const Argument (&values)[Count])
    : id(phrase.id), arguments(values, values + Count) {}

template <class T>
const T* Message::argument(std::string_view name) const {
  const Argument* const found = find(name);
  return found != nullptr ? std::get_if<T>(&found->value) : nullptr;
}

/// Calls `change` on each message within `message`, innermost first, and then on that itself.
template <class Change>
void rewrite(Message& message, const Change& change) {
  for (Argument& argument : message.arguments) {
    if (auto* inner = std::get_if<Message>(&argument.value)) rewrite(*inner, change);
  }
  change(message);
}

/// For a person: in the language of the catalogue in use. A message may come from a student's
/// program, so this never fails: an unknown phrase shows as its id, and a missing argument as its
/// placeholder.
std::string in_words(const Message& message);

/// For records, JSON and whatever else must not depend on who asks.
std::string in_english(const Message& message);

/// Some of a sentence's own words, or one of its arguments.
struct Piece {
  std::string text;
  std::string argument;  ///< The name of the one that `text` spells, if any.
};

/// What `in_words` joins. With these, a page can put a link in the place of an argument.
std::vector<Piece> pieces_of(const Message& message);

/// `{"id":"place","arguments":{"file":"a.cu","line":7}}`. An argument is a number, a string, or
/// such an object.
std::string to_json(const Message& message);
std::string json_string(std::string_view text);

}  // namespace messages
