#include "judge/difference_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/bitmap.hpp"

namespace workbook {
namespace {

/// Shows an array's expected range from black to white, and anything that is no number in blue.
class Palette {
 public:
  explicit Palette(const Operand& operand) : channels_(operand.channels) {
    for (std::size_t i = 0; i < operand.after.size(); ++i) {
      if (!std::isfinite(operand.after.at(i))) continue;
      low_ = std::min(low_, operand.after.at(i));
      high_ = std::max(high_, operand.after.at(i));
    }
  }

  Colour colour(const Elements& elements, std::size_t pixel) const {
    Colour colour{};
    for (std::size_t c = 0; c < colour.size(); ++c) {
      const long double value = elements.at(pixel * channels_ + (channels_ >= 3 ? c : 0));
      if (std::isnan(value)) return blue;
      const long double share = high_ > low_ ? (value - low_) / (high_ - low_) : 0;
      colour[c] = static_cast<unsigned char>(255 * std::clamp(share, 0.0L, 1.0L));
    }
    return colour;
  }

  static constexpr Colour blue{0, 114, 178};

 private:
  std::size_t channels_;
  long double low_ = 0;
  long double high_ = 0;
};

}  // namespace

std::string difference_picture(const Difference& difference) {
  constexpr std::size_t gap = 8;
  constexpr Colour white{255, 255, 255};
  constexpr std::array<Colour, 3> of_state{{{225, 225, 225}, Palette::blue, {213, 94, 0}}};
  const Operand& operand = difference.operand;
  const std::size_t width = operand.width;
  const std::size_t pixels = difference.states.size() / operand.channels;
  const std::size_t height = divide_up(pixels, width);
  const std::size_t zoom = std::max<std::size_t>(1, 320 / std::max(width, height));
  const std::size_t panel = 4 * divide_up(width * zoom + gap, 4);
  const Palette palette(operand);
  return bitmap(3 * panel, height * zoom, [&](std::size_t x, std::size_t y) {
    const std::size_t column = x % panel / zoom;
    const std::size_t pixel = y / zoom * width + column;
    if (column >= width || pixel >= pixels) return white;
    if (x < 2 * panel) return palette.colour(x < panel ? operand.after : difference.actual, pixel);
    const auto* const first = &difference.states[pixel * operand.channels];
    return of_state[static_cast<int>(*std::max_element(first, first + operand.channels))];
  });
}

}  // namespace workbook
