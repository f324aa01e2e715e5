// A page is MyST Markdown in which every result has been replaced by `{wb} N`, and a list of what
// each N stands for. Nothing that a program printed is ever parsed as Markdown.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "literate/source.hpp"
#include "weave/html.hpp"

namespace workbook {

struct Page {
  std::string name;    ///< Its path in the site, without an ending.
  std::string source;  ///< The file that mistakes in it are reported against.
  std::string title{};
  std::vector<Line> lines{};  ///< Each with its line in `source`, or 0.
  std::vector<Html> views{};
  std::string declarations{};                  ///< For Doxygen.
  std::map<std::string, std::string> files{};  ///< Pictures and downloads, by path in the site.

  void add_lines(const std::string& markdown, int source_line = 0);
  void add_view(const Html& view, int source_line = 0);

  /// Registers a view, and returns the number that stands for it.
  std::string number_of(const Html& view);

  /// Adds a file to the site, and returns its address from this page.
  std::string attach(const std::string& path, const std::string& bytes);

  /// Adds a file to the site's files/, and returns a link with this text that downloads it.
  Html offer(const std::string& text, const std::string& path, const std::string& bytes);

  /// The views as the Sphinx extension reads them.
  std::string views_json() const;
};

/// Markdown that reads as exactly this text.
std::string as_markdown(const std::string& text);

}  // namespace workbook
