#include "exercise/briefing.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "messages/study_phrases.hpp"
#include "support/columns.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

namespace phrase = messages::phrase;
using messages::in_words;

/// What a role shows: "3.3" for {lesson}`3.3`, and "tiling (5.4)" for {lesson}`tiling <5.4>`.
std::string text_of_role(std::string_view inside) {
  const std::size_t target = inside.rfind(" <");
  if (target == std::string_view::npos || !inside.ends_with('>')) return std::string(inside);
  return std::string(inside.substr(0, target)) + " (" +
         std::string(inside.substr(target + 2, inside.size() - target - 3)) + ")";
}

/// Where the text of a list's item or a table's row begins, or 0 if the line is neither.
std::size_t end_of_mark(const std::string& line) {
  const std::size_t mark = line.find_first_not_of(" 0123456789");
  const std::string start = mark != std::string::npos ? line.substr(mark, 2) : "";
  return start == "- " || start == "* " || start == ". " || start == "| " ? mark + 2 : 0;
}

/// An author has broken an item's lines already, but a translation has it all on one.
std::string fit_item(const std::string& line, std::size_t width) {
  constexpr std::size_t widest_source_line = 100;
  const std::size_t indent = end_of_mark(line);
  const bool is_row = trim(line).starts_with('|');
  if (is_row || columns_of(line) <= widest_source_line || indent >= width) return line + '\n';
  const std::string filled = fill_lines(line.substr(indent), width - indent);
  return line.substr(0, indent) + join(split_lines(filled), '\n' + std::string(indent, ' ')) + '\n';
}

/// A list or table keeps its lines.
std::string refill(const std::string& paragraph, std::size_t width) {
  const std::vector<std::string> lines = split_lines(paragraph);
  if (std::ranges::none_of(lines, end_of_mark)) return fill_lines(paragraph, width);
  std::string text;
  for (const std::string& line : lines) text += fit_item(line, width);
  return text;
}

std::string as_comment(const std::string& text) {
  std::string comment;
  for (const std::string& line : split_lines(text)) {
    // A backslash at the end would join the next line, which may be code, to the comment.
    const std::string end = line.ends_with('\\') ? " //\n" : "\n";
    comment += (line.empty() ? "//" : "// ") + line + end;
  }
  return comment;
}

}  // namespace

std::string plain_text(std::string_view text, const Pen& pen) {
  constexpr std::size_t none = std::string_view::npos;
  std::string plain;
  while (!text.empty()) {
    const std::size_t name_end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1);
    const bool is_role = text[0] == '{' && name_end != none && text.substr(name_end, 2) == "}`";
    const std::size_t open = is_role ? name_end + 2 : text.starts_with("**") ? 2 : 1;
    const std::string_view mark = is_role ? "`" : text.substr(0, open);
    const bool opens_span = mark == "`" || mark == "$" || mark == "**";
    const std::size_t close = opens_span ? text.find(mark, open) : none;
    if (close == none) {
      const bool escapes =
          text[0] == '\\' && text.size() > 1 && std::ispunct(static_cast<unsigned char>(text[1]));
      plain += text[escapes ? 1 : 0];
      text.remove_prefix(escapes ? 2 : 1);
      continue;
    }
    const std::string inside(text.substr(open, close - open));
    plain += is_role        ? text_of_role(inside)
             : mark == "**" ? pen(Ink::bold, plain_text(inside))
             : mark == "$"  ? inside
                            : "`" + inside + "`";
    text.remove_prefix(close + mark.size());
  }
  return plain;
}

std::string plain_text(const Excerpt& prose, const Pen& pen, std::size_t width) {
  std::string text;
  std::string paragraph;
  bool fenced = false;
  for (const std::string& line : split_lines(text_of(prose))) {
    const bool is_fence = trim(line).starts_with("```");
    if (is_fence || fenced || line.empty()) {
      text += refill(plain_text(paragraph, pen), width) + (is_fence ? "" : line + '\n');
      paragraph.clear();
    } else {
      paragraph += line + '\n';
    }
    fenced = fenced != is_fence;
  }
  return text + refill(plain_text(paragraph, pen), width);
}

std::vector<LessonName> lessons_named_by(const Exercise& exercise,
                                         std::vector<LessonName> lessons) {
  const std::string task = text_of(exercise.task);
  std::erase_if(lessons, [&](const LessonName& lesson) {
    return task.find("{lesson}`" + lesson.id + "`") == std::string::npos &&
           task.find("<" + lesson.id + ">`") == std::string::npos;
  });
  return lessons;
}

std::string describe_kind(ExerciseKind kind) {
  constexpr std::array tasks{phrase::kind_write, phrase::kind_debug, phrase::kind_optimise};
  return in_words(tasks.at(static_cast<std::size_t>(kind)));
}

std::string heading_of(const Exercise& exercise) {
  return exercise.name.id + " " + plain_text(exercise.title);
}

std::string starter_file(const Exercise& exercise) {
  return as_comment(heading_of(exercise) + "\n\n" + plain_text(exercise.task)) + '\n' +
         text_of(exercise.starter) + '\n' +
         as_comment(in_words(phrase::harness_follows) + "\n\n" + text_of(exercise.harness));
}

std::string solution_file(const Exercise& exercise) {
  const std::string explanation = plain_text(exercise.explanation);
  return as_comment(in_words({phrase::solution_heading, {{"exercise", heading_of(exercise)}}}) +
                    (explanation.empty() ? "" : "\n\n" + explanation)) +
         '\n' + text_of(exercise.solution);
}

}  // namespace workbook
