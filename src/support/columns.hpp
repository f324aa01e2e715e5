// Text as a terminal lays it out: a Chinese character takes two columns, and a colour takes none.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace workbook {

std::size_t columns_of(std::string_view text);

/// With spaces after or before it, up to `width` columns.
std::string aligned_left(const std::string& text, std::size_t width);
std::string aligned_right(const std::string& text, std::size_t width);

/// Breaks a paragraph anew into lines of at most `width` columns, where its words allow that.
std::string fill_lines(std::string_view paragraph, std::size_t width);

}  // namespace workbook
