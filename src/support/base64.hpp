// JSON holds only text, so bytes cross between a page and its engine in base 64.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

std::string to_base64(std::string_view bytes);

/// Stops at the padding, or at any other character that is no digit.
std::string from_base64(std::string_view text);

}  // namespace workbook
