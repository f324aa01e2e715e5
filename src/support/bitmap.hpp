// BMP is the one format that every browser and viewer shows and that needs no library to write.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>

namespace workbook {

/// Red, green and blue.
using Colour = std::array<unsigned char, 3>;

/// A BMP file. `colour_at` takes a column and a row, counted from the top left.
std::string bitmap(std::size_t width, std::size_t height,
                   const std::function<Colour(std::size_t, std::size_t)>& colour_at);

}  // namespace workbook
