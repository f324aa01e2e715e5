#include "messages/finding.hpp"

#include <algorithm>
#include <array>

#include "messages/finding_phrases.hpp"

namespace messages {
namespace {

/// In the order of FindingKind.
constexpr std::array<std::string_view, 13> kind_names = {"race",
                                                         "uninitialized-read",
                                                         "out-of-bounds",
                                                         "invalid-pointer",
                                                         "misaligned",
                                                         "barrier-divergence",
                                                         "unawaited-copy",
                                                         "hang",
                                                         "unchecked-error",
                                                         "printf-format",
                                                         "integer-overflow",
                                                         "compile-error",
                                                         "compile-warning"};

std::string report_of(const Finding& finding, std::string (*word)(const Message&)) {
  const std::string text = word({phrase::finding_report,
                                 {{"place", as_message(finding.place)},
                                  {"kind", name_of(finding.kind)},
                                  {"explanation", finding.explanation},
                                  {"advice", finding.advice}}});
  if (finding.note.empty()) return text;
  return text + '\n' +
         word({phrase::finding_note,
               {{"place", as_message(finding.other)}, {"note", finding.note}}});
}

}  // namespace

std::string_view name_of(FindingKind kind) {
  return kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto found = std::ranges::find(kind_names, name);
  if (found == kind_names.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kind_names.begin());
}

Message as_message(const SourceLine& place) {
  return {phrase::place, {{"file", place.file}, {"line", place.line}}};
}

std::string in_words(const Finding& finding) {
  return report_of(finding, in_words);
}

std::string in_english(const Finding& finding) {
  return report_of(finding, in_english);
}

std::string to_json(const Finding& finding) {
  std::string json;
  const auto add = [&](std::string_view key, const std::string& value) {
    json += (json.empty() ? '{' : ',') + json_string(key) + ':' + value;
  };
  add("kind", json_string(name_of(finding.kind)));
  add("file", json_string(finding.place.file));
  add("line", std::to_string(finding.place.line));
  if (finding.other.line != 0) {
    add("other_file", json_string(finding.other.file));
    add("other_line", std::to_string(finding.other.line));
  }
  add("text", json_string(in_english(finding)));
  add("explanation", to_json(finding.explanation));
  add("advice", to_json(finding.advice));
  if (!finding.note.empty()) add("note", to_json(finding.note));
  return json + '}';
}

}  // namespace messages
