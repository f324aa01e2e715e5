#include "weave/plain_prose.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "record/spelling.hpp"
#include "support/text.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

/// What a fence becomes.
struct Frame {
  std::string opening{};
  std::string closing{};
};

/// `argument` is plain Markdown already.
Frame frame_of(const std::string& directive, const std::string& argument) {
  if (directive == "predict") {
    return {in_words({phrase::notebook_predict, {{"question", argument}}}) +
                "\n\n<details><summary>" + in_words(phrase::predict_answer) + "</summary>\n",
            "\n</details>\n"};
  }
  if (directive == "code-block" || directive == "code") return {"```" + argument, "```"};
  if (directive == "math") return {"$$" + argument, "$$"};
  if (directive == "claim" || directive == "list-table") return {};
  if (directive == "output")
    return {'*' + in_words({phrase::notebook_lacks_output, {{"name", argument}}}) + '*'};
  static const std::map<std::string, messages::Phrase<0>> only_on_the_page{
      {"diagram", phrase::notebook_lacks_drawing}, {"replay", phrase::notebook_lacks_replay},
      {"gallery", phrase::notebook_lacks_gallery}, {"image", phrase::notebook_lacks_picture},
      {"figure", phrase::notebook_lacks_picture},  {"literalinclude", phrase::notebook_lacks_file}};
  if (only_on_the_page.contains(directive))
    return {'*' + in_words(only_on_the_page.at(directive)) + '*'};
  if (directive == "admonition") return {"**" + argument + "**\n"};
  std::string title = directive;
  title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return {"**" + title + ".** " + argument};
}

bool is_option(std::string_view text) {
  return text.starts_with(':') && !text.starts_with("::") && text.find(':', 1) != text.npos;
}

/// MyST's comments, and the labels that links aim at.
bool is_invisible(std::string_view text) {
  return text.starts_with('%') || (text.starts_with('(') && text.ends_with(")="));
}

/// Of `[text](address)`, leaves only the text if the address is inside the site.
std::string without_local_links(std::string text) {
  for (std::size_t middle = 0; (middle = text.find("](", middle)) != text.npos; ++middle) {
    const std::size_t begin = text.rfind('[', middle);
    const std::size_t end = text.find(')', middle);
    if (begin == text.npos || end == text.npos || text.find(':', middle) < end) continue;
    const std::size_t from = begin > 0 && text[begin - 1] == '!' ? begin - 1 : begin;
    text.replace(from, end + 1 - from, text.substr(begin + 1, middle - begin - 1));
    middle = from;
  }
  return text;
}

class ProseFlattener {
 public:
  ProseFlattener(const Subject& own, const Subjects& subjects) : own_(own), subjects_(subjects) {}

  void add(const Line& line) {
    const std::optional<Fence> fence = read_fence(line);
    may_be_option_ = may_be_option_ && is_option(trim(line.text));
    if (may_be_option_) return;
    if (fence && closes(*fence)) {
      write(open_.back().second);
      open_.pop_back();
    } else if (!open_.empty() && open_.back().first.is_literal()) {
      write(line.text);
    } else if (fence) {
      open(*fence, line.text);
    } else if (!is_invisible(line.text)) {
      paragraphs_ += line.text + '\n';
    }
  }

  std::string finish() {
    write("");
    return markdown_;
  }

 private:
  bool closes(const Fence& fence) const {
    return !open_.empty() && fence.is_bare() && fence.mark == open_.back().first.mark &&
           fence.length >= open_.back().first.length;
  }

  void open(const Fence& fence, const std::string& text) {
    Frame frame;
    if (!fence.directive.empty()) {
      frame = frame_of(fence.directive, without_roles(fence.argument));
    } else if (fence.is_literal()) {
      frame = {text, text.substr(0, fence.info_begin)};
    }
    write('\n' + frame.opening);
    open_.emplace_back(fence, frame.closing);
    may_be_option_ = !fence.directive.empty();
  }

  /// A role or a link may run over a line's end, so prose is gathered until something else comes.
  void write(const std::string& line) {
    markdown_ += without_roles(std::exchange(paragraphs_, "")) + line + '\n';
  }

  std::string without_roles(const std::string& text) const {
    std::string plain;
    std::size_t copied = 0;
    for (std::size_t open = 0; (open = text.find('`', copied)) != text.npos;) {
      const std::size_t length = std::min(text.find_first_not_of('`', open), text.size()) - open;
      const std::size_t close = text.find(std::string(length, '`'), open + length);
      if (close == text.npos) break;
      const std::string before = text.substr(copied, open - copied);
      const std::size_t brace = before.ends_with('}') ? before.rfind('{') : text.npos;
      plain += without_local_links(before.substr(0, brace));
      plain += brace == text.npos
                   ? text.substr(open, close + length - open)
                   : role(before.substr(brace), text.substr(open + length, close - open - length));
      copied = close + length;
    }
    return plain + without_local_links(text.substr(copied));
  }

  std::string role(const std::string& name, const std::string& content) const {
    if (name == "{value}") return as_markdown(value(std::string(trim(content))));
    if (name == "{math}") return '$' + content + '$';
    if (name == "{code}") return '`' + content + '`';
    return std::string(
        trim(content.substr(0, content.ends_with('>') ? content.rfind('<') : content.npos)));
  }

  /// Of `name@lesson:.1f`.
  std::string value(const std::string& argument) const {
    const std::size_t colon = argument.find(":.");
    const int digits = colon == argument.npos ? -1 : leading_number(argument.substr(colon + 2));
    const std::vector<std::string> words = split(argument.substr(0, colon), "@");
    const auto other = words.size() == 2 ? subjects_.find(words[1]) : subjects_.end();
    const Subject& subject = other != subjects_.end() ? other->second : own_;
    if (words.empty() || own_.runs.empty() || subject.runs.empty())
      return in_words(phrase::value_not_recorded);
    const auto has = [&](const Record& record) {
      return !std::holds_alternative<NotMeasured>(record.datum(words[0]));
    };
    const Run& run = *run_for(subject, own_.runs.front(), has);
    if (!has(run.record)) return in_words(phrase::value_not_measured);
    const Value& found = *run.record.find_value(words[0]);
    const bool is_simulated = !run.record.machine.is_gpu() && found.tool.empty();
    std::string text =
        spell(found, digits >= 0 && digits <= 9 ? std::optional(digits) : std::nullopt);
    if (is_simulated) text = in_words({phrase::notebook_simulated, {{"value", text}}});
    return run.current ? text : in_words({phrase::notebook_stale, {{"value", text}}});
  }

  const Subject& own_;
  const Subjects& subjects_;
  std::vector<std::pair<Fence, std::string>> open_;  ///< Each with the text that closes it.
  bool may_be_option_ = false;
  std::string paragraphs_;
  std::string markdown_;
};

}  // namespace

std::string plain_prose(const std::vector<Line>& prose, const Subject& own,
                        const Subjects& subjects) {
  ProseFlattener flattener(own, subjects);
  for (const Line& line : prose) flattener.add(line);
  return flattener.finish();
}

}  // namespace workbook
