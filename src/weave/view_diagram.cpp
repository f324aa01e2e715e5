#include "weave/view_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/files.hpp"
#include "support/text.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

using diagram::Point;

constexpr double pixels_in_unit = 32;
constexpr double line_height = 0.54;

std::string pixels(double units) {
  return fmt::format("{:g}", std::round(units * pixels_in_unit * 10) / 10);
}

std::string pixels(Point point) {
  return pixels(point.x) + ',' + pixels(point.y);
}

/// No font is at hand, so this is generous. A character of three bytes is mostly Chinese, and square.
double guess_width(const std::string& line, const diagram::Style& style) {
  const auto has = [&](const char* word) { return std::ranges::count(style, word) != 0; };
  double ems = 0;
  for (const unsigned char byte : line) {
    if (byte >= 0xe0) ems += 1;
    if (byte < 0x80 || (byte >= 0xc0 && byte < 0xe0)) ems += has("code") ? 0.58 : 0.5;
  }
  return ems * (has("small") ? 12.5 : 15) / pixels_in_unit;
}

/// Gathers the shapes, and the smallest rectangle that holds them.
class Sheet {
 public:
  void draw(const diagram::Box& box) {
    constexpr const char* kinds[] = {"box", "cell", "frame", "outline"};
    const auto [x, y, width, height] = box.area;
    cover({x, y});
    cover({x + width, y + height});
    add("rect", kinds[static_cast<int>(box.kind)], box.style,
        {{"x", pixels(x)}, {"y", pixels(y)}, {"width", pixels(width)}, {"height", pixels(height)}});
  }

  void draw(const diagram::Stroke& stroke) {
    const auto [from, to, middle] = std::tuple(stroke.from, stroke.to, stroke.middle());
    for (const Point point : {from, middle, to}) cover(point);
    const Point control{2 * middle.x - (from.x + to.x) / 2, 2 * middle.y - (from.y + to.y) / 2};
    add("path", "stroke", stroke.style,
        {{"d", 'M' + pixels(from) + 'Q' + pixels(control) + ' ' + pixels(to)}});
    if (!stroke.has_head) return;
    const double angle = std::atan2(to.y - control.y, to.x - control.x);
    const auto barb = [&](double turn) {
      return pixels({to.x - 0.24 * std::cos(angle + turn), to.y - 0.24 * std::sin(angle + turn)});
    };
    add("path", "head", stroke.style,
        {{"d", 'M' + pixels(to) + 'L' + barb(0.4) + 'L' + barb(-0.4) + 'Z'}});
  }

  void draw(const diagram::Label& label) {
    const double share_before = std::ranges::count(label.style, "left") != 0    ? 0
                                : std::ranges::count(label.style, "right") != 0 ? 1
                                                                                : 0.5;
    double y = label.at.y - line_height * static_cast<double>(label.lines.size() - 1) / 2;
    for (const std::string& line : label.lines) {
      const double width = guess_width(line, label.style), left = label.at.x - share_before * width;
      cover({left, y - line_height / 2});
      cover({left + width, y + line_height / 2});
      add("text", "label", label.style, {{"x", pixels(label.at.x)}, {"y", pixels(y)}}, line + ' ');
      y += line_height;
    }
  }

  /// It shrinks to fit a narrow page while its text stays legible, and then scrolls.
  Html picture() const {
    constexpr double margin = 0.15, smallest = 0.7;
    const double width = high_.x - low_.x + 2 * margin, height = high_.y - low_.y + 2 * margin;
    return Html::element("svg",
                         {{"viewBox", join({pixels(low_.x - margin), pixels(low_.y - margin),
                                            pixels(width), pixels(height)},
                                           " ")},
                          {"width", pixels(width)},
                          {"style", "min-width: " + pixels(smallest * width) + "px"},
                          {"aria-hidden", "true"}},
                         shapes_);
  }

 private:
  void cover(Point point) {
    if (!std::exchange(has_begun_, true)) low_ = high_ = point;
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
  }

  void add(const std::string& name, const std::string& kind, const diagram::Style& style,
           Html::Attributes attributes, const Html& inside = {}) {
    attributes["class"] = "wb-" + kind;
    for (const std::string& word : style) attributes["class"] += " is-" + word;
    shapes_ += Html::element(name, attributes, inside);
  }

  Html shapes_;
  bool has_begun_ = false;
  Point low_, high_;
};

/// `OLD => NEW | OLD => NEW`
void apply_labels(diagram::Diagram& drawing, const std::string& labels, const Place& place) {
  for (const std::string& pair : split(labels, "|")) {
    const std::size_t middle = pair.find(" => ");
    if (middle == std::string::npos)
      throw Error(place, "write each label as OLD => NEW, with | between them, not '" + pair + "'");
    const std::string old = pair.substr(0, middle);
    if (!reword(drawing, old, pair.substr(middle + 4)))
      throw Error(place, "the diagram has no label '" + old + "'");
  }
}

void apply_wording(diagram::Diagram& drawing, const std::map<std::string, std::string>& wording) {
  if (const auto alt = wording.find(drawing.alt); alt != wording.end()) drawing.alt = alt->second;
  for (diagram::Label& label : drawing.labels) {
    const auto found = wording.find(join(label.lines, "\n"));
    const bool is_code = std::ranges::count(label.style, "code") > 0;
    if (found != wording.end() && !is_code) label.lines = split_lines(found->second);
  }
}

}  // namespace

diagram::Diagram diagram_at(const Diagrams& diagrams, const Reference& reference,
                            const Place& place) {
  const std::string file =
      (fs::path(place.file).parent_path() / (reference.argument + ".diagram")).lexically_normal();
  if (!diagrams.files.contains(file)) throw Error(place, "there is no diagram " + file);
  diagram::Diagram drawing =
      diagram::read_diagram(file, normalise_source(diagrams.files.at(file), file));
  apply_labels(drawing, reference.option("labels"), place);
  return drawing;
}

Html view_diagram(const Diagrams& diagrams, const Reference& reference, const Place& place) {
  diagram::Diagram drawing = diagram_at(diagrams, reference, place);
  if (diagrams.wordings.contains(place.file))
    apply_wording(drawing, diagrams.wordings.at(place.file));
  Sheet sheet;
  for (const diagram::Box& box : drawing.boxes) sheet.draw(box);
  for (const diagram::Stroke& stroke : drawing.strokes) sheet.draw(stroke);
  for (const diagram::Label& label : drawing.labels) sheet.draw(label);
  const std::string alt = reference.option("alt").empty() ? drawing.alt : reference.option("alt");
  return tag("figure", "wb-figure wb-diagram",
             Html::element("div", {{"class", "wb-drawing"}, {"role", "img"}, {"aria-label", alt}},
                           sheet.picture()) +
                 tag("figcaption", "",
                     tag("div", "wb-note", Html::content()) +
                         tag("span", "wb-provenance", in_words(phrase::drawing_is_no_result))));
}

}  // namespace workbook
