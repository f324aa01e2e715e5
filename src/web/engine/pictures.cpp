#include "web/engine/pictures.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <sstream>

#include "support/bitmap.hpp"
#include "support/text.hpp"

namespace workbook::web {
namespace {

constexpr std::size_t largest_picture = 16 * mebibyte;

/// The next number of a PGM or PPM file's text, which may follow comments. Negative if there is none.
long long read_decimal(std::istream& in) {
  while ((in >> std::ws).peek() == '#')
    in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int number = 0;
  return in >> number ? number : -1;
}

/// A PGM or PPM file, in text or in bytes, as a BMP file. Empty if it is neither, or is cut short.
std::string bitmap_of_pixmap(const std::string& bytes) {
  const bool is_text = bytes.starts_with("P2") || bytes.starts_with("P3");
  if (!is_text && !bytes.starts_with("P5") && !bytes.starts_with("P6")) return "";
  const int channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  std::istringstream in(bytes.substr(2));
  const long long width = read_decimal(in);
  const long long height = read_decimal(in);
  const long long white = read_decimal(in);
  if (std::min({width, height, white}) < 1 || width * height > std::ssize(bytes)) return "";
  in.ignore();

  std::vector<unsigned char> levels(static_cast<std::size_t>(width * height * channels));
  for (unsigned char& level : levels) {
    long long sample = is_text ? read_decimal(in) : in.get();
    if (!is_text && white > 255) sample = sample * 256 + in.get();
    if (in.fail() || sample < 0) return "";
    level = static_cast<unsigned char>(255 * std::min(sample, white) / white);
  }
  const auto columns = static_cast<std::size_t>(width);
  return bitmap(columns, static_cast<std::size_t>(height), [&](std::size_t x, std::size_t y) {
    const unsigned char* const pixel = &levels[(y * columns + x) * channels];
    return Colour{pixel[0], pixel[channels / 2], pixel[channels - 1]};
  });
}

}  // namespace

void add_written_pictures(const Files& files, Response& response) {
  constexpr std::size_t most_pictures = 20;
  const std::string pixmap;
  const std::map<std::string, std::string> media_types{
      {".png", "image/png"}, {".jpg", "image/jpeg"}, {".jpeg", "image/jpeg"}, {".bmp", "image/bmp"},
      {".pgm", pixmap},      {".ppm", pixmap},       {".pnm", pixmap}};
  std::size_t count = 0;
  for (const auto& [path, bytes] : files) {
    const auto type = media_types.find(lower_case(fs::path(path).extension()));
    if (type == media_types.end() || ++count > most_pictures) continue;
    const bool is_pixmap = type->second == pixmap;
    std::string picture;
    if (bytes.size() <= largest_picture) picture = is_pixmap ? bitmap_of_pixmap(bytes) : bytes;
    const std::string name = as_one_line(path);
    if (picture.empty()) {
      response.add_warning(in_words({phrase::picture_not_shown, {{"file", name}}}));
    } else {
      response.add_picture(name, in_words({phrase::picture_written, {{"file", name}}}),
                           is_pixmap ? "image/bmp" : type->second, picture);
    }
  }
  if (count <= most_pictures) return;
  response.add_text(in_words({phrase::rest_left_out, {{"count", count - most_pictures}}}));
}

}  // namespace workbook::web
