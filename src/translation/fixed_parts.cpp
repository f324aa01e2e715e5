#include "translation/fixed_parts.hpp"

#include <algorithm>

#include "messages/phrase.hpp"
#include "support/characters.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Up to and with the first `closing` after `from`; empty if there is none.
std::string_view through(std::string_view text, std::string_view closing, std::size_t from) {
  const std::size_t end = text.find(closing, from);
  return end == nowhere ? "" : text.substr(0, end + closing.size());
}

/// The code span or formula that `text` begins with, if any.
std::string_view span_at(std::string_view text) {
  const std::size_t marks = std::min(text.find_first_not_of(text[0]), text.size());
  return through(text, text.substr(0, marks), marks);
}

/// Takes the role that `text` begins with, and returns its length, or 0 if there is none.
std::size_t take_role(std::string_view text, Dissection& found) {
  const std::size_t brace = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz:-", 1);
  if (brace == nowhere || text.substr(brace, 2) != "}`") return 0;
  const std::string name(text.substr(0, brace + 1));
  const std::string_view span = span_at(text.substr(name.size()));
  if (span.empty()) return 0;
  std::string_view target = trim(span.substr(1, span.size() - 2));
  if (const std::size_t open = target.rfind('<'); open != nowhere && target.ends_with('>')) {
    found.words.append(target.substr(0, open)).append(" ");
    target = target.substr(open + 1, target.size() - open - 2);
  }
  found.fixed_parts.push_back(name + '`' + std::string(target) + '`');
  return name.size() + span.size();
}

bool is_small(char32_t c) {
  const bool is_of_another_alphabet = c >= 0xc0 && c < 0x2000 && c != U'×' && c != U'÷';
  return (c >= 'a' && c <= 'z') || is_of_another_alphabet;
}

bool is_capital(char32_t c) {
  return c >= 'A' && c <= 'Z';
}

/// The fixed part that `text` begins with, if it is no role.
std::string_view fixed_part_at(std::string_view text) {
  if (text[0] == '`' || text[0] == '$') return span_at(text);
  if (text.starts_with("](")) return through(text, ")", 2);
  if (text.starts_with("][") || text.starts_with("[^")) return through(text, "]", 2);
  const char next = text.size() > 1 ? text[1] : ' ';
  const bool is_tag = text[0] == '<' && (next == '/' || next == '!' || is_capital(next & ~0x20));
  return is_tag ? through(text, ">", 1) : "";
}

bool is_ordinal(std::u32string_view word) {
  const std::u32string_view ending =
      word.substr(std::min(word.find_first_not_of(U"0123456789"), word.size()));
  return ending == U"st" || ending == U"nd" || ending == U"rd" || ending == U"th";
}

/// Such as a_tile, tile[x], threadIdx or float4. A bracket that comes first opens a link.
bool is_name_in_code(const std::u32string& word) {
  if (is_ordinal(word)) return false;
  if (word.find_first_of(U"_0123456789") != nowhere || word.find(U'[', 1) != nowhere) return true;
  return std::ranges::adjacent_find(word, [](char32_t a, char32_t b) {
           return is_small(a) && is_capital(b);
         }) != word.end();
}

}  // namespace

Dissection dissect_markdown(std::string_view text) {
  Dissection found;
  while (!text.empty()) {
    std::size_t length = text[0] == '{' ? take_role(text, found) : 0;
    if (const std::string_view part = fixed_part_at(text); length == 0 && !part.empty()) {
      // A formula may be spaced anew.
      found.fixed_parts.push_back(replace_all(part, " ", part[0] == '$' ? "" : " "));
      length = part.size();
    }
    const std::size_t plain = std::min<std::size_t>(text[0] == '\\' ? 2 : 1, text.size());
    found.words += length > 0 ? " " : text.substr(0, plain);
    text.remove_prefix(length > 0 ? length : plain);
  }
  return found;
}

Dissection dissect_placeholders(std::string_view text, bool with_plurals) {
  Dissection found;
  while (!text.empty()) {
    if (text[0] != '{' || text.starts_with("{{")) {
      found.words += text[0];
      text.remove_prefix(text[0] == '{' ? 2 : 1);
      continue;
    }
    const std::string_view placeholder = through(text, "}", 1);
    if (placeholder.empty()) return {{"a brace that is not closed"}, found.words};
    const std::string_view inside = placeholder.substr(1, placeholder.size() - 2);
    const std::string name = '{' + std::string(messages::argument_name(inside)) + '}';
    const bool counts = with_plurals || name == placeholder;
    if (counts && std::ranges::count(found.fixed_parts, name) == 0)
      found.fixed_parts.push_back(name);
    found.words += ' ';
    text.remove_prefix(placeholder.size());
  }
  return found;
}

bool has_words(std::string_view text) {
  if (std::ranges::any_of(characters_of(text), [](char32_t c) { return c > 0x3040 && c < 0xd800; }))
    return true;
  return std::ranges::any_of(split(text, " \n-/"), [](const std::string& spelling) {
    const std::u32string word = characters_of(spelling);
    const auto are_letters = [](char32_t a, char32_t b) {
      return (is_small(a) || is_capital(a)) && is_small(b);
    };
    return !is_name_in_code(word) && std::ranges::adjacent_find(word, are_letters) != word.end();
  });
}

}  // namespace workbook
