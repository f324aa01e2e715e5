#include "capture/pictures.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr std::size_t picture_limit = 16 * mebibyte;
constexpr std::size_t uncompressed_limit = 256 * mebibyte;
constexpr std::size_t most_pixels_a_side = 16384;
constexpr std::size_t most_pictures = 100;

bool is_picture(const fs::path& file) {
  static const std::vector<std::string> endings =
      split(".png .jpg .jpeg .bmp .ppm .pgm .pbm .pnm .tif .tiff .webp", " ");
  const std::string ending = lower_case(file.extension());
  return std::count(endings.begin(), endings.end(), ending) > 0;
}

/// Empty if the file is no picture.
std::string as_png(const fs::path& file, const fs::path& converter) {
  if (!fs::is_regular_file(file)) return "";
  if (file.extension() == ".png") {
    std::string bytes = read_file(file);
    if (bytes.starts_with("\x89PNG")) return bytes;
  }
  if (converter.empty()) return "";
  const Outcome outcome = run({.arguments = {converter, file}, .time_limit = 60});
  return outcome.succeeded() ? outcome.out : "";
}

/// From the header that every PNG file starts with.
std::size_t longest_side(std::string_view png) {
  const auto number_at = [&](std::size_t at) {
    std::size_t number = 0;
    for (const char c : png.substr(std::min(at, png.size()), 4)) {
      number = number << 8 | static_cast<unsigned char>(c);
    }
    return number;
  };
  return std::max(number_at(16), number_at(20));
}

/// Fills in `image.png`, or says why not.
std::optional<std::string> load_picture(const fs::path& folder, const fs::path& converter,
                                        Image& image) {
  const std::string too_large = image.file + " is larger than the limit of 16 MiB as PNG";
  const fs::path file = folder / image.file;
  if (fs::is_regular_file(file) && fs::file_size(file) > uncompressed_limit) return too_large;
  std::string png = as_png(file, converter);
  if (png.empty()) return "cannot read " + image.file + " as a picture";
  if (png.size() > picture_limit) return too_large;
  if (longest_side(png) > most_pixels_a_side) {
    return image.file + " is larger than the limit of 16,384 pixels a side";
  }
  image.png = std::move(png);
  return std::nullopt;
}

void add_unannounced(const std::string& file, NamedList<Output>& outputs) {
  std::string name = to_name(fs::path(file).replace_extension().native());
  while (outputs.find(name) != nullptr) name += '_';
  const std::string shown = clean_output(file);
  outputs.push_back({name, Image{file}, shown, "The picture that the program wrote to " + shown});
}

}  // namespace

std::vector<std::string> collect_pictures(const fs::path& folder, fs::file_time_type start,
                                          const fs::path& png_converter,
                                          NamedList<Output>& outputs) {
  std::set<std::string> announced;
  for (const Output& output : outputs) {
    if (const auto* image = std::get_if<Image>(&output.content)) announced.insert(image->file);
  }
  for (const fs::path& file : list_files_below(folder)) {
    const std::string name = file.lexically_relative(folder);
    if (is_picture(file) && fs::last_write_time(file) > start && !announced.contains(name)) {
      add_unannounced(name, outputs);
    }
  }
  std::vector<std::string> mistakes;
  std::size_t count = 0;
  for (Output& output : outputs) {
    auto* image = std::get_if<Image>(&output.content);
    if (image == nullptr) continue;
    if (++count > most_pictures) {
      if (count == most_pictures + 1) mistakes.emplace_back("it writes more than 100 pictures");
      continue;
    }
    if (const auto mistake = load_picture(folder, png_converter, *image))
      mistakes.push_back(*mistake);
  }
  NamedList<Output> kept;
  for (Output& output : outputs) {
    const auto* image = std::get_if<Image>(&output.content);
    if (image == nullptr || !image->png.empty()) kept.push_back(std::move(output));
  }
  outputs = std::move(kept);
  return mistakes;
}

}  // namespace workbook
