#include "web/engine/annotator.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "judge/feedback.hpp"
#include "support/text.hpp"

namespace workbook::web {
namespace {

const char* name_severity(Severity severity) {
  constexpr std::array names{"error", "warning", "note"};
  return names.at(static_cast<std::size_t>(severity));
}

/// The first line of a compiler's message.
struct Headline {
  messages::SourceLine place;
  Severity severity;
  std::string text;
};

/// "a.cu:7:12" or "a.cu:7". Anything else has the line 0.
messages::SourceLine read_place(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  messages::SourceLine place{std::string(text.substr(0, colon))};
  if (colon < text.size()) std::from_chars(&text[colon] + 1, text.data() + text.size(), place.line);
  return place;
}

std::optional<Headline> read_headline(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, Severity>, 4> labels{
      {{": error: ", Severity::error},
       {": fatal error: ", Severity::error},
       {": warning: ", Severity::warning},
       {": note: ", Severity::note}}};
  const auto position = [&](const auto& label) { return line.find(label.first); };
  const auto first = std::ranges::min(labels, {}, position);
  // An excerpt of the code is indented, and may quote anything.
  if (position(first) == std::string_view::npos || line.starts_with(' ')) return std::nullopt;
  return Headline{read_place(line.substr(0, position(first))), first.second,
                  std::string(line.substr(position(first) + first.first.size()))};
}

/// The place that a sentence has among its arguments, as a `file` and a `line` or as a `place`.
messages::SourceLine place_in(const Message& sentence) {
  const auto* const place = sentence.argument<Message>("place");
  if (place != nullptr) return place_in(*place);
  const auto* const file = sentence.argument<std::string>("file");
  const auto* const line = sentence.argument<std::int64_t>("line");
  if (file == nullptr || line == nullptr) return {};
  return {*file, static_cast<int>(*line)};
}

}  // namespace

Annotator::Annotator(Response& response, std::string file)
    : response_(response), file_(std::move(file)) {
  response_["marks"] = Json::array();
}

void Annotator::add_log(const std::string& log) {
  std::string text;
  std::optional<Severity> severity;
  int first_line = 0;
  const auto finish_message = [&] {
    if (!trim(text).empty()) show(severity.value_or(Severity::note), text, first_line);
    text.clear();
    severity.reset();
    first_line = 0;
  };
  for (const std::string& line : split_lines(log)) {
    const std::optional<Headline> headline = read_headline(line);
    const bool opens_message = headline && headline->severity != Severity::note;
    if (severity && (opens_message || line.starts_with("In file included"))) finish_message();
    text += line + '\n';
    if (opens_message) severity = headline->severity;
    if (!headline) continue;
    const int marked = mark(headline->place, headline->severity, headline->text);
    if (first_line == 0) first_line = marked;
  }
  finish_message();
}

void Annotator::add_finding(const messages::Finding& finding, Severity severity) {
  const Message brief{phrase::finding_at_its_line,
                      {{"kind", name_of(finding.kind)}, {"explanation", finding.explanation}}};
  const int line = mark(finding.place, severity, in_words(brief));
  const Message& about_other = finding.note.empty() ? brief : finding.note;
  const int other = mark(finding.other, Severity::note, in_words(about_other));
  show(severity, describe_fault({{}, finding}), line != 0 ? line : other);
}

void Annotator::add_fault(const Fault& fault) {
  if (const auto* const finding = std::get_if<messages::Finding>(&fault.detail)) {
    return add_finding(*finding);
  }
  int first_line = 0;
  const auto& sentences = std::get<Sentences>(fault.detail);
  for (const Message& sentence : sentences) {
    if (!sentence.is(phrase::budget_spent_here)) continue;
    const Message brief{phrase::budget_at_its_line,
                        {{"budget", sentences.front()}, *sentence.find("count")}};
    const int line = mark(place_in(sentence), Severity::note, in_words(brief));
    if (first_line == 0) first_line = line;
  }
  show(Severity::error, describe_fault(fault), first_line);
}

void Annotator::add_warnings(const Sentences& warnings, std::size_t most) {
  for (std::size_t i = 0; i < std::min(warnings.size(), most); ++i) {
    const std::string brief = in_words(*warnings[i].argument<Message>("text"));
    const int line = mark(place_in(warnings[i]), Severity::warning, brief);
    show(Severity::warning, in_words(warnings[i]), line);
  }
  if (warnings.size() <= most) return;
  response_.add_text(in_words({phrase::rest_left_out, {{"count", warnings.size() - most}}}));
}

int Annotator::mark(const messages::SourceLine& place, Severity severity, const std::string& text) {
  if (place.file != file_ || place.line < 1) return 0;
  response_["marks"].push_back(
      {{"line", place.line}, {"severity", name_severity(severity)}, {"text", text}});
  return place.line;
}

void Annotator::show(Severity severity, const std::string& text, int line) {
  Json block{{"type", "finding"}, {"severity", name_severity(severity)}, {"text", trim(text)}};
  if (line != 0) block["line"] = line;
  response_.add(block);
}

}  // namespace workbook::web
