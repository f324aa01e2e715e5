#include "translation/passages.hpp"

#include <algorithm>
#include <optional>

#include "literate/prose.hpp"
#include "support/characters.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

bool is_among(const std::string& word, std::string_view words) {
  return std::ranges::count(split(words, " "), word) > 0;
}

bool holds_prose(const Fence& fence) {
  return !fence.is_literal() && !is_among(fence.directive, "eval-rst raw toctree csv-table");
}

bool has_title(const Fence& fence) {
  return is_among(fence.directive,
                  "predict admonition attention caution danger hint important note seealso tip "
                  "warning rubric sidebar topic table list-table csv-table");
}

std::size_t indent_of(std::string_view text) {
  return std::min(text.find_first_not_of(" \t"), text.size());
}

/// Of the marker and its blanks, if `text` begins an item of a list, a definition or a footnote.
std::size_t marker_length(std::string_view text) {
  std::size_t end = text.find_first_not_of("0123456789");
  if (text.starts_with("[^") && text.find("]:") == text.find(']')) end = text.find(':');
  if (end >= text.size() - 1 || text[end + 1] != ' ') return 0;
  const std::string_view marks = end == 0 ? "-*+:" : text[0] == '[' ? ":" : ".)";
  return marks.find(text[end]) == marks.npos ? 0 : end + 1 + indent_of(text.substr(end + 1));
}

std::size_t heading_mark_length(std::string_view text) {
  const std::size_t end = text.find_first_not_of('#');
  return end >= 1 && end <= 6 && text[end] == ' ' ? end + 1 : 0;
}

/// Under a heading or a table's head, or across the page.
bool is_rule(std::string_view text) {
  return text.size() >= 3 && text.find_first_not_of("-=*_|: ") == text.npos;
}

/// A comment, a label, or the address of a link.
bool is_hidden(std::string_view text) {
  return text.starts_with('%') || (text.starts_with('(') && text.ends_with(")=")) ||
         (text.starts_with('[') && !text.starts_with("[^") && text.find(']') != text.npos &&
          text.find("]: ") == text.find(']'));
}

class PassageFinder {
 public:
  PassageFinder(const std::vector<Line>& prose,
                const std::function<std::string(const Passage&)>& reword)
      : prose_(prose), reword_(reword) {}

  std::vector<Line> run() {
    while (next_ < prose_.size()) take(prose_[next_++]);
    end_paragraph();
    return std::move(lines_);
  }

 private:
  void take(const Line& line) {
    const std::string_view text = trim(line.text);
    if (const std::optional<Fence> fence = read_fence(line)) return take_fence(line, *fence);
    if (text.empty()) is_in_table_ = false;
    if (is_rule(text) && text.find('|') != text.npos) is_in_table_ = true;
    const bool is_code = !paragraph_ && indent_of(line.text) >= item_indent_ + 4;
    if (text.empty() || is_code || is_rule(text)) return copy(line);
    if (text.starts_with('%') || (!paragraph_ && is_hidden(text))) return copy(line);
    if (!paragraph_ && text.starts_with("$$")) return take_maths(line);
    if (is_in_table_ || (!paragraph_ && text.starts_with('|'))) return take_row(line);
    take_text(line);
  }

  void copy(const Line& line) {
    end_paragraph();
    lines_.push_back(line);
  }

  /// The line, whose text from `begin` is a passage.
  void add_passage(const Line& line, std::size_t begin, Passage::Kind kind) {
    end_paragraph();
    const std::string text(trim(line.text.substr(begin)));
    lines_.push_back(
        {line.number, line.text.substr(0, begin) + reword_({kind, text, line.number})});
  }

  void take_fence(const Line& line, const Fence& fence) {
    if (fence.is_bare() && !open_.empty() && fence.mark == open_.back()) {
      open_.pop_back();
      return copy(line);
    }
    if (has_title(fence) && !fence.argument.empty()) {
      add_passage(line, line.text.rfind(fence.argument), Passage::Kind::paragraph);
    } else {
      copy(line);
    }
    if (!fence.directive.empty()) take_options();
    if (!holds_prose(fence)) return take_literal(fence);
    open_ += fence.mark;
    item_indent_ = indent_of(line.text);
  }

  void take_options() {
    for (; next_ < prose_.size(); ++next_) {
      const Line& line = prose_[next_];
      const std::string_view text = trim(line.text);
      const std::size_t colon = text.find(':', 1);
      if (!text.starts_with(':') || colon == text.npos || colon == 1) return;
      if (text.starts_with(":alt: ") || text.starts_with(":caption: ")) {
        add_passage(line, indent_of(line.text) + colon + 2, Passage::Kind::alt);
      } else {
        copy(line);
      }
    }
  }

  void take_literal(const Fence& opening) {
    const auto closes = [&](const Line& line) {
      const std::optional<Fence> fence = read_fence(line);
      return fence && fence->is_bare() && fence->mark == opening.mark &&
             fence->length >= opening.length;
    };
    std::vector<std::string> content;
    for (; next_ < prose_.size() && !closes(prose_[next_]); ++next_) {
      content.push_back(prose_[next_].text);
    }
    int number = opening.line;
    if (opening.directive.empty() && opening.argument == "text") {
      content = split_lines(reword_({Passage::Kind::sketch, join(content, "\n"), number + 1}));
    }
    const int last = prose_[next_ - 1].number;
    for (const std::string& text : content) lines_.push_back({std::min(++number, last), text});
    if (next_ < prose_.size()) copy(prose_[next_++]);
  }

  void take_maths(const Line& first) {
    copy(first);
    bool is_closed = first.text.find("$$") != first.text.rfind("$$");
    for (; !is_closed && next_ < prose_.size(); ++next_) {
      copy(prose_[next_]);
      is_closed = prose_[next_].text.find("$$") != std::string::npos;
    }
  }

  void take_row(const Line& line) {
    std::string row;
    std::string cell;
    const auto end_cell = [&] {
      const std::string text(trim(cell));
      row += text.empty() ? cell : ' ' + reword_({Passage::Kind::cell, text, line.number}) + ' ';
      cell.clear();
    };
    for (const char c : line.text) {
      if (c != '|' || cell.ends_with('\\')) {
        cell += c;
        continue;
      }
      end_cell();
      row += c;
    }
    end_cell();
    copy({line.number, row});
  }

  /// As in Markdown, a sentence that happens to wrap before "2. " begins no list.
  bool begins_item(std::string_view text, std::size_t indent) const {
    if (marker_length(text) == 0) return false;
    return !paragraph_ || !is_digit(text[0]) || leading_number(std::string(text)) == 1 ||
           indent < item_indent_;
  }

  void take_text(const Line& line) {
    const std::string_view whole = line.text;
    std::size_t begin = std::min(whole.find_first_not_of(" \t>"), whole.size());
    if (begin == whole.size()) return copy(line);
    if (begins_item(whole.substr(begin), begin)) {
      end_paragraph();
      while (const std::size_t length = marker_length(whole.substr(begin))) begin += length;
      item_indent_ = begin;
    } else if (!paragraph_) {
      item_indent_ = std::min(item_indent_, begin);
    }
    if (const std::size_t mark = heading_mark_length(whole.substr(begin))) {
      return add_passage(line, begin + mark, Passage::Kind::heading);
    }
    if (!paragraph_) {
      lines_.push_back({line.number, line.text.substr(0, begin)});
      paragraph_ = {Passage::Kind::paragraph, "", line.number};
    }
    const bool breaks_line = whole.ends_with("  ") || whole.ends_with('\\');
    const std::size_t end = whole.size() - (whole.ends_with('\\') ? 1 : 0);
    unwrap(paragraph_->text, trim(whole.substr(begin, end - begin)));
    if (!breaks_line) return;
    end_paragraph();
    lines_.back().text += "  ";
  }

  void end_paragraph() {
    if (paragraph_) lines_.back().text += reword_(*paragraph_);
    paragraph_.reset();
  }

  const std::vector<Line>& prose_;
  const std::function<std::string(const Passage&)>& reword_;
  std::size_t next_ = 0;
  std::vector<Line> lines_;
  std::optional<Passage> paragraph_;  ///< So far. Its markers are the last of `lines_`.
  std::string open_;                  ///< The marks of the fences that hold prose.
  std::size_t item_indent_ = 0;       ///< Where the text of the innermost list's item begins.
  bool is_in_table_ = false;
};

}  // namespace

std::vector<Line> reword_prose(const std::vector<Line>& prose,
                               const std::function<std::string(const Passage&)>& reword) {
  return PassageFinder(prose, reword).run();
}

bool opens_a_block(const std::string& text) {
  return read_fence({0, text}) || marker_length(text) > 0 || heading_mark_length(text) > 0 ||
         is_rule(text) || is_hidden(text) || text.starts_with('>');
}

}  // namespace workbook
