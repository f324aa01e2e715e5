// Captured text must stay text. `Html` can be made from a string only by escaping it, so that holds
// by construction.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"

namespace workbook {

class Html {
 public:
  /// Markup, or a hole that Sphinx fills.
  struct Part {
    enum class Kind { markup, content, code, drawing, lesson };

    Kind kind;
    std::string text;  ///< The markup, the code, the drawing as JSON, or the lesson's id.
    int line = 0;      ///< Of the code.
  };

  /// An attribute whose value is empty is left out.
  using Attributes = std::map<std::string, std::string>;

  Html() = default;
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  static Html element(const std::string& tag, const Attributes& attributes,
                      const Html& inside = {});

  /// The prose inside the directive.
  static Html content();
  static Html code(const std::string& text, int first_line);

  /// A chart or heat map, spelt as in a record, with the text that stands for it.
  static Html drawing(const Json& figure, const std::string& alt);

  /// A link that shows the lesson's title.
  static Html lesson(const std::string& id);

  Html& operator+=(const Html& other);
  friend Html operator+(Html left, const Html& right) { return left += right; }

  const std::vector<Part>& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }

 private:
  explicit Html(Part part) : parts_{std::move(part)} {}

  std::vector<Part> parts_;
};

/// An element with a class.
Html tag(const std::string& name, const std::string& classes, const Html& inside);

/// A `<details>` that starts closed.
Html folded(const std::string& title, const Html& inside);

/// Folded code, which says how long it is.
Html folded_code(const std::string& title, const std::string& code, int first_line);

/// Encodes a relative path for `href` or `src`.
std::string url_of(std::string_view path);

}  // namespace workbook
