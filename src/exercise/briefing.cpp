#include "exercise/briefing.hpp"

#include <array>
#include <cctype>

#include "support/text.hpp"

namespace workbook {
namespace {

/// What a role shows: "3.3" for {lesson}`3.3`, and "tiling (5.4)" for {lesson}`tiling <5.4>`.
std::string text_of_role(std::string_view inside) {
  const std::size_t target = inside.rfind(" <");
  if (target == std::string_view::npos || !inside.ends_with('>')) return std::string(inside);
  return std::string(inside.substr(0, target)) + " (" +
         std::string(inside.substr(target + 2, inside.size() - target - 3)) + ")";
}

/// A list or table keeps its lines.
std::string refill(const std::string& paragraph, std::size_t width) {
  for (const std::string& line : split_lines(paragraph)) {
    const std::size_t mark = line.find_first_not_of(" 0123456789");
    const std::string start = mark != std::string::npos ? line.substr(mark, 2) : "";
    if (start == "- " || start == "* " || start == ". " || start == "| ") return paragraph;
  }
  std::string text;
  std::size_t used = 0;
  for (const std::string& word : split(paragraph, " \n")) {
    const std::size_t length = clean_output(word).size();
    if (used > 0 && used + 1 + length > width) used = 0;
    text += (text.empty() ? "" : used == 0 ? "\n" : " ") + word;
    used += (used > 0 ? 1 : 0) + length;
  }
  return text.empty() ? "" : text + '\n';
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
  constexpr std::array tasks{"Write the code", "Find the bug", "Make it efficient"};
  return tasks.at(static_cast<std::size_t>(kind));
}

std::string heading_of(const Exercise& exercise) {
  return exercise.name.id + " " + plain_text(exercise.title);
}

std::string starter_file(const Exercise& exercise) {
  return as_comment(heading_of(exercise) + "\n\n" + plain_text(exercise.task)) + '\n' +
         text_of(exercise.starter) + '\n' +
         as_comment("The checker calls your code like this:\n\n" + text_of(exercise.harness));
}

std::string solution_file(const Exercise& exercise) {
  const std::string explanation = plain_text(exercise.explanation);
  return as_comment("A solution to " + heading_of(exercise) +
                    (explanation.empty() ? "" : "\n\n" + explanation)) +
         '\n' + text_of(exercise.solution);
}

}  // namespace workbook
