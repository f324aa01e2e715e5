#include "support/columns.hpp"

#include <algorithm>
#include <vector>

#include "support/characters.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string padding_for(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, columns_of(text)), ' ');
}

/// Chinese may break between any two characters, but punctuation stays with what it belongs to.
bool may_break_between(char32_t before, char32_t after) {
  constexpr std::u32string_view opening = U"（［｛〈《「『【“‘([{*";
  constexpr std::u32string_view closing = U"，。、；：？！）］｝〉》」』】”’…—％,.;:?!)]}%*";
  return (is_wide(before) || is_wide(after)) && opening.find(before) == opening.npos &&
         closing.find(after) == closing.npos;
}

/// The character or the colour's escape sequence that `text` begins with.
std::string_view first_symbol(std::string_view text) {
  const auto continues_character = [](unsigned char byte) { return (byte & 0xc0) == 0x80; };
  if (text.starts_with("\x1b[") && text.find('m') != text.npos)
    return text.substr(0, text.find('m') + 1);
  return {text.begin(), std::find_if_not(text.begin() + 1, text.end(), continues_character)};
}

/// Cuts text that has no spaces wherever a line may end.
std::vector<std::string> unbreakable_parts(std::string_view word) {
  std::vector<std::string> parts(1);
  for (char32_t last = 0; !word.empty();) {
    const std::string_view symbol = first_symbol(word);
    if (symbol[0] != '\x1b') {
      const char32_t character = characters_of(symbol).front();
      if (last != 0 && may_break_between(last, character)) parts.emplace_back();
      last = character;
    }
    parts.back() += symbol;
    word.remove_prefix(symbol.size());
  }
  return parts;
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  const std::u32string characters = characters_of(clean_output(text));
  return characters.size() + std::ranges::count_if(characters, is_wide);
}

std::string aligned_left(const std::string& text, std::size_t width) {
  return text + padding_for(text, width);
}

std::string aligned_right(const std::string& text, std::size_t width) {
  return padding_for(text, width) + text;
}

std::string fill_lines(std::string_view paragraph, std::size_t width) {
  std::string unwrapped;
  for (const std::string& line : split(paragraph, "\n")) unwrap(unwrapped, line);
  std::string text;
  std::size_t used = 0;
  for (const std::string& word : split(unwrapped, " ")) {
    std::string_view gap = text.empty() ? "" : " ";
    for (const std::string& part : unbreakable_parts(word)) {
      const std::size_t columns = columns_of(part);
      const bool starts_line = used > 0 && used + gap.size() + columns > width;
      used = columns + (starts_line ? 0 : used + gap.size());
      text.append(starts_line ? "\n" : gap).append(part);
      gap = "";
    }
  }
  return text.empty() ? "" : text + '\n';
}

}  // namespace workbook
