#pragma once

#include <string>

namespace workbook {

enum class Ink { bold = 1, red = 31, green = 32 };

/// Adds a terminal's colours to text, or leaves it plain.
struct Pen {
  bool coloured = false;

  std::string operator()(Ink ink, const std::string& text) const {
    return coloured ? "\x1b[" + std::to_string(static_cast<int>(ink)) + 'm' + text + "\x1b[0m"
                    : text;
  }
};

}  // namespace workbook
