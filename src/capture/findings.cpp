#include "capture/findings.hpp"

#include <algorithm>

#include "record/anchors.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

std::vector<Place> places_in(std::string_view text, const Lesson& lesson) {
  std::vector<Place> places;
  for (const Mention& mention : find_mentions(text, lesson)) places.push_back(mention.place);
  return places;
}

/// Nothing for the log's own remarks, such as its summary.
std::optional<FindingKind> sanitizer_kind(std::string_view report) {
  const std::string_view headline = report.substr(0, report.find('\n'));
  if (has(headline, "Race reported") || has(headline, "hazard detected")) return FindingKind::race;
  if (has(report, "Uninitialized")) return FindingKind::uninitialized_read;
  if (has(headline, "Barrier error")) return FindingKind::barrier_divergence;
  if (has(report, "misaligned") || has(headline, "Misaligned")) return FindingKind::misaligned;
  if (has(headline, "Invalid __") || has(report, "out of bounds") ||
      has(headline, "Out-of-range")) {
    return FindingKind::out_of_bounds;
  }
  return std::nullopt;
}

/// One mistake may draw several messages, so a mark excuses all of its kind at its statement.
bool is_excused_by(const Finding& finding, const Expectation& mark) {
  const bool same_kind = finding.kind == mark.kind || (mark.kind == FindingKind::invalid_pointer &&
                                                       finding.may_be_invalid_pointer);
  const auto is_marked = [&](const Place& place) {
    return place.file == mark.file && place.line >= mark.first_line && place.line <= mark.line;
  };
  return same_kind && std::any_of(finding.places.begin(), finding.places.end(), is_marked);
}

}  // namespace

std::vector<Finding> read_compiler_log(std::string_view log, const Lesson& lesson) {
  std::vector<Finding> findings;
  for (const std::string& line : split_lines(log)) {
    const std::size_t error = std::min(
        {line.find(": error"), line.find(": fatal error"), line.find(": catastrophic error")});
    const std::size_t severity = std::min(error, line.find(": warning"));
    if (severity == std::string::npos || line.starts_with(' ')) continue;
    findings.push_back(
        {severity == error ? FindingKind::compile_error : FindingKind::compile_warning, line,
         places_in(line.substr(0, severity), lesson)});
  }
  return findings;
}

std::vector<Finding> read_sanitizer_log(std::string_view log, const Lesson& lesson) {
  constexpr std::string_view margin = "========= ";
  std::vector<std::string> reports;
  for (const std::string& line : split_lines(log)) {
    if (!line.starts_with(margin) || trim(line.substr(margin.size())).empty()) continue;
    if (line[margin.size()] != ' ' || reports.empty()) reports.emplace_back();
    reports.back() += line + '\n';
  }
  std::vector<Finding> findings;
  for (const std::string& report : reports) {
    const std::optional<FindingKind> kind = sanitizer_kind(report);
    if (!kind) continue;
    const Finding finding{.kind = *kind,
                          .text = report,
                          .places = places_in(report, lesson),
                          .may_be_invalid_pointer = has(report, "Invalid __global__")};
    const bool is_new = std::none_of(findings.begin(), findings.end(), [&](const Finding& other) {
      return other.kind == finding.kind && other.places == finding.places;
    });
    if (is_new) findings.push_back(finding);
  }
  return findings;
}

std::vector<Finding> read_simulator_log(std::string_view log) {
  std::vector<Finding> findings;
  for (const std::string& line : split_lines(clean_output(log))) {
    const Json json = Json::parse(line, nullptr, false);
    if (!json.is_object()) continue;  // The program was stopped while it wrote this line.
    Finding finding{
        .kind = messages::finding_kind_named(json.at("kind").get<std::string>()).value(),
        .text = json.at("text"),
        .places = {{json.at("file"), json.at("line")}},
        .is_worded_as_ours = true};
    if (json.contains("other_file")) {
      finding.places.push_back({json.at("other_file"), json.at("other_line")});
    }
    if (!finding.text.ends_with('\n')) finding.text += '\n';
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::vector<Expectation> expectations_for(const Lesson& lesson, Backend backend) {
  std::vector<Expectation> marks = lesson.expectations;
  std::erase_if(marks, [&](const Expectation& mark) {
    return mark.from_compiler() || (mark.backend && mark.backend != backend);
  });
  return marks;
}

std::vector<Expectation> compiler_expectations(const Lesson& lesson) {
  std::vector<Expectation> marks = lesson.expectations;
  std::erase_if(marks, [](const Expectation& mark) { return !mark.from_compiler(); });
  return marks;
}

bool is_expected(const Finding& finding, const std::vector<Expectation>& marks) {
  return std::any_of(marks.begin(), marks.end(),
                     [&](const Expectation& mark) { return is_excused_by(finding, mark); });
}

std::vector<std::string> unexpected_findings(const std::vector<Finding>& findings,
                                             const std::vector<Expectation>& marks,
                                             const std::string& tool, const Lesson& lesson) {
  std::vector<std::string> messages;
  for (const Finding& finding : findings) {
    if (is_expected(finding, marks)) continue;
    const Place place = finding.places.empty() ? Place{lesson.name.path()} : finding.places[0];
    const std::string text(trim(finding.text));
    const std::string opening = std::string(name_of(finding.kind)) + ": " + tool + " reports:\n";
    messages.push_back(finding.is_worded_as_ours ? text : error_at(place, opening + text));
  }
  return messages;
}

std::vector<std::string> unmet_expectations(const std::vector<Finding>& findings,
                                            const std::vector<Expectation>& marks,
                                            const std::string& tool) {
  std::vector<std::string> messages;
  for (const Expectation& mark : marks) {
    const auto meets_it = [&](const Finding& finding) {
      return is_excused_by(finding, mark) && has(finding.text, mark.text);
    };
    if (std::any_of(findings.begin(), findings.end(), meets_it)) continue;
    const std::string saying = mark.text.empty() ? "" : " saying \"" + mark.text + "\"";
    messages.push_back(
        error_at({mark.file, mark.line}, "this line expects " + std::string(name_of(mark.kind)) +
                                             saying + ", but " + tool + " reported none"));
  }
  return messages;
}

}  // namespace workbook
