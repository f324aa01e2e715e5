#include "support/bitmap.hpp"

namespace workbook {

/// A BMP has its rows from the bottom up, each padded to four bytes, and blue first.
std::string bitmap(std::size_t width, std::size_t height,
                   const std::function<Colour(std::size_t, std::size_t)>& colour_at) {
  constexpr std::size_t header = 54;
  constexpr std::size_t one_plane_of_24_bits = 1 | 24 << 16;
  const std::size_t padding = width % 4;
  std::string file = "BM";
  for (const std::size_t field :
       std::array<std::size_t, 13>{header + (3 * width + padding) * height, 0, header, 40, width,
                                   height, one_plane_of_24_bits}) {
    for (int byte = 0; byte < 4; ++byte) file += static_cast<char>(field >> 8 * byte);
  }
  for (std::size_t y = height; y-- > 0;) {
    for (std::size_t x = 0; x < width; ++x) {
      const Colour colour = colour_at(x, y);
      file.append(colour.rbegin(), colour.rend());
    }
    file.append(padding, '\0');
  }
  return file;
}

}  // namespace workbook
