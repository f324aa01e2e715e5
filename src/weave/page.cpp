#include "weave/page.hpp"

#include <array>
#include <cctype>

#include "support/json.hpp"
#include "support/text.hpp"

namespace workbook {

void Page::add_lines(const std::string& markdown, int source_line) {
  for (const std::string& text : split_lines("\n" + markdown + "\n\n")) {
    lines.push_back({source_line, text});
  }
}

void Page::add_view(const Html& view, int source_line) {
  if (!view.empty()) add_lines("```{wb} " + number_of(view) + "\n```", source_line);
}

std::string as_markdown(const std::string& text) {
  std::string markdown;
  for (const char c : text) {
    if (std::string_view("`*_[]<>{}$#&").find(c) != std::string_view::npos) markdown += '\\';
    // A backslash is spelt out, since a prose line must not end in one.
    markdown += c == '\\' ? "&#92;" : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
  }
  return markdown;
}

std::string Page::number_of(const Html& view) {
  views.push_back(view);
  return std::to_string(views.size() - 1);
}

std::string Page::attach(const std::string& path, const std::string& bytes) {
  files[path] = bytes;
  return url_of(fs::path(path).lexically_relative(fs::path(name).parent_path()).native());
}

Html Page::offer(const std::string& text, const std::string& path, const std::string& bytes) {
  const std::string url = attach("files/" + path, bytes);
  return Html::element("a", {{"href", url}, {"download", fs::path(path).filename()}}, text);
}

std::string Page::views_json() const {
  constexpr std::array kinds{"markup", "content", "code", "drawing", "lesson"};
  Json json = Json::array();
  for (const Html& view : views) {
    Json& parts = json.emplace_back(Json::array());
    for (const Html::Part& part : view.parts()) {
      parts.push_back({{"kind", kinds.at(static_cast<std::size_t>(part.kind))},
                       {"text", part.text},
                       {"line", part.line}});
    }
  }
  return to_line(json);
}

}  // namespace workbook
