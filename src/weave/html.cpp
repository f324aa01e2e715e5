#include "weave/html.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    escaped += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

Html::Html(std::string_view text) {
  if (!text.empty()) parts_.push_back({Part::Kind::markup, escape(text)});
}

Html Html::element(const std::string& tag, const Attributes& attributes, const Html& inside) {
  std::string open = "<" + tag;
  for (const auto& [name, value] : attributes) {
    if (!value.empty()) open += " " + name + "=\"" + escape(value) + '"';
  }
  // A browser drops one line end after <pre>, which must not be the text's own.
  Html html(Part{Part::Kind::markup, open + (tag == "pre" ? ">\n" : ">")});
  if (tag == "img") return html;
  // Search drops the tags, and would join the words on either side.
  const bool parts_words = tag == "td" || tag == "th" || tag == "dt" || tag == "dd" ||
                           tag == "li" || tag == "div" || tag == "summary" || tag == "figcaption";
  return html + inside + Html(Part{Part::Kind::markup, "</" + tag + (parts_words ? ">\n" : ">")});
}

Html Html::content() {
  return Html(Part{Part::Kind::content, ""});
}

Html Html::code(const std::string& text, int first_line) {
  return Html(Part{Part::Kind::code, text, first_line});
}

Html Html::drawing(const Json& figure, const std::string& alt) {
  return element("div", {{"class", "wb-drawing"}, {"role", "img"}, {"aria-label", alt}},
                 Html(Part{Part::Kind::drawing, to_line(figure)}));
}

Html Html::lesson(const std::string& id) {
  return Html(Part{Part::Kind::lesson, id});
}

Html& Html::operator+=(const Html& other) {
  for (const Part& part : other.parts_) {
    if (part.kind == Part::Kind::markup && !empty() && parts_.back().kind == Part::Kind::markup) {
      parts_.back().text += part.text;
    } else {
      parts_.push_back(part);
    }
  }
  return *this;
}

Html tag(const std::string& name, const std::string& classes, const Html& inside) {
  return Html::element(name, {{"class", classes}}, inside);
}

Html folded(const std::string& title, const Html& inside) {
  return tag("details", "wb-fold", tag("summary", "", title) + inside);
}

Html folded_code(const std::string& title, const std::string& code, int first_line) {
  const Html size =
      tag("span", "wb-size", in_words({phrase::code_size, {{"count", split_lines(code).size()}}}));
  return tag("details", "wb-fold wb-code",
             tag("summary", "", title + " " + size) + Html::code(code, first_line));
}

std::string url_of(std::string_view path) {
  std::string url;
  for (const char c : path) {
    const bool plain = is_name_character(c) || c == '/' || c == '.' || c == '-';
    url += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return url;
}

}  // namespace workbook
