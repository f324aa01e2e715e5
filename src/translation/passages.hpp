// A translator sees the words of the prose and none of its structure. Fences, options, list markers
// and the rules of tables stay outside every passage, so no translation can lose a claim or an
// output. A passage is one line however it was wrapped, so wrapping it anew outdates nothing.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "literate/source.hpp"

namespace workbook {

struct Passage {
  enum class Kind {
    paragraph,  ///< Also a list's item, a term, or the title of a directive.
    heading,
    cell,    ///< Of a table.
    alt,     ///< Plain text.
    sketch,  ///< The lines of a ```text block.
  };

  Kind kind;
  std::string text;
  int line;
};

/// The prose, with what `reword` gives in the place of each passage.
std::vector<Line> reword_prose(const std::vector<Line>& prose,
                               const std::function<std::string(const Passage&)>& reword);

/// Whether a line with this text would be more than a paragraph: a list, a heading or a fence.
bool opens_a_block(const std::string& text);

}  // namespace workbook
