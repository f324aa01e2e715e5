#include "simulator/compiler/ir/cursor.hpp"

#include <algorithm>
#include <charconv>

namespace wbsim::ir {

bool is_word_character(char c) {
  return ('a' <= c && c <= 'z') || ('0' <= c && c <= '9') || ('A' <= c && c <= 'Z') || c == '_' ||
         c == '.' || c == '$' || c == '-';
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void Cursor::skip_blanks() {
  while (!rest_.empty()) {
    if (rest_[0] == ' ' || rest_[0] == '\n') {
      rest_.remove_prefix(1);
    } else if (rest_[0] == ';') {
      take_line(rest_);
    } else if (rest_[0] == '/' && rest_.find("*/") != std::string_view::npos) {
      rest_.remove_prefix(rest_.find("*/") + 2);
    } else {
      return;
    }
  }
}

std::string_view Cursor::advance(std::size_t length) {
  const std::string_view passed = rest_.substr(0, length);
  rest_.remove_prefix(passed.size());
  skip_blanks();
  return passed;
}

std::string_view Cursor::peek_word() const {
  std::size_t length = 0;
  while (length < rest_.size() && (is_word_character(rest_[length]) || rest_[length] == '+')) {
    ++length;
  }
  return rest_.substr(0, length);
}

bool Cursor::take(char mark) {
  if (peek() != mark) return false;
  advance(1);
  return true;
}

bool Cursor::take(std::string_view word) {
  if (peek() != word[0] || peek_word() != word) return false;
  advance(word.size());
  return true;
}

void Cursor::expect(char mark) {
  if (!take(mark)) throw Unreadable{};
}

void Cursor::expect(std::string_view word) {
  if (!take(word)) throw Unreadable{};
}

void Cursor::expect_end() const {
  if (!at_end()) throw Unreadable{};
}

std::string_view Cursor::word() {
  const std::size_t length = peek_word().size();
  if (length == 0) throw Unreadable{};
  return advance(length);
}

std::uint64_t Cursor::number() {
  const std::string_view digits = word();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) throw Unreadable{};
  return value;
}

std::string Cursor::string() {
  if (peek() != '"') throw Unreadable{};
  const std::string_view quoted = advance(end_of_piece(0));
  std::string contents;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    if (quoted[at] != '\\' || quoted[++at] == '\\') {
      contents += quoted[at];
      continue;
    }
    const std::string_view digits = quoted.substr(at++, 2);
    unsigned char code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    if (end != digits.data() + 2) throw Unreadable{};
    contents += static_cast<char>(code);
  }
  return contents;
}

std::string Cursor::name() {
  return peek() == '"' ? string() : std::string(word());
}

std::string_view Cursor::spelt_name() {
  return peek() == '"' ? advance(end_of_piece(0)) : word();
}

std::size_t Cursor::end_of_piece(std::size_t at) const {
  const char c = rest_[at];
  const char closer = c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : c == '"' ? '"' : '\0';
  if (closer == '\0') return at + 1;
  for (++at; at < rest_.size() && rest_[at] != closer;) at = c == '"' ? at + 1 : end_of_piece(at);
  if (at == rest_.size()) throw Unreadable{};
  return at + 1;
}

std::string_view Cursor::bracketed() {
  if (peek() != '(' && peek() != '[' && peek() != '{') throw Unreadable{};
  const std::string_view group = advance(end_of_piece(0));
  return group.substr(1, group.size() - 2);
}

std::string_view Cursor::item() {
  std::size_t end = 0;
  while (end < rest_.size() && rest_[end] != ',') end = end_of_piece(end);
  return advance(end);
}

bool Cursor::seek(char mark) {
  for (std::size_t at = rest_.find(mark); at != std::string_view::npos; at = rest_.find(mark)) {
    const std::size_t quote = rest_.substr(0, at).find('"');
    if (quote == std::string_view::npos) {
      rest_.remove_prefix(at + 1);
      return true;
    }
    rest_.remove_prefix(std::min(rest_.find('"', quote + 1), rest_.size() - 1) + 1);
  }
  return false;
}

}  // namespace wbsim::ir
