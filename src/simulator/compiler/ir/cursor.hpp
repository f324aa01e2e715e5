// The words and marks of LLVM's text, for the readers in this folder alone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace wbsim::ir {

/// Thrown at text that is not understood. The module's reader adds where it stands.
struct Unreadable {};

/// Steps through a piece of text, passing over blanks and comments.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) { skip_blanks(); }

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  char peek() const { return at_end() ? '\0' : rest_[0]; }
  /// The keyword or number that comes next, or nothing.
  std::string_view peek_word() const;

  // `take` moves on only if it finds what it is given. All the others throw Unreadable instead.
  bool take(char mark);
  bool take(std::string_view word);
  void expect(char mark);
  void expect(std::string_view word);
  void expect_end() const;

  std::string_view word();
  std::uint64_t number();
  /// The contents of a string in quotes.
  std::string string();
  /// A word, or the contents of a string: what follows `@` or `%`.
  std::string name();
  /// The same as it is spelt.
  std::string_view spelt_name();
  /// What stands within the bracket that comes next.
  std::string_view bracketed();
  /// Everything before the next comma that is outside brackets and strings.
  std::string_view item();
  /// Moves to the next `mark` that is outside a string, and past it. False if there is none.
  bool seek(char mark);

 private:
  std::string_view advance(std::size_t length);
  void skip_blanks();
  /// One past the character, string or bracketed group at `at`.
  std::size_t end_of_piece(std::size_t at) const;

  std::string_view rest_;
};

bool is_word_character(char c);

/// Removes the first line from `text`, and returns it without its end.
std::string_view take_line(std::string_view& text);

}  // namespace wbsim::ir
