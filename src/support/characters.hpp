// Chinese and Japanese have no spaces between words, and each character takes two columns.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// The code points of valid UTF-8.
std::u32string characters_of(std::string_view text);

/// Whether it is a Chinese or Japanese character, or their punctuation.
bool is_wide(char32_t character);

/// Adds a line to a paragraph, with the space that stands for the line's end, if any does.
void unwrap(std::string& paragraph, std::string_view line);

}  // namespace workbook
