#pragma once

#include <string>

#include "judge/difference.hpp"

namespace workbook {

/// For an array with a width: a BMP file of the expected picture, the actual one and their
/// difference, side by side.
std::string difference_picture(const Difference& difference);

}  // namespace workbook
