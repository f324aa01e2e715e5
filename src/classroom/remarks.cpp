#include "classroom/remarks.hpp"

#include <algorithm>
#include <map>

#include "exercise/exercise.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() <= most) return join(names, ", ");
  const std::size_t more = names.size() - most;
  names.resize(most);
  return join(names, ", ") + " and " + std::to_string(more) + " more";
}

/// Without its spacing, and without the comments above and below the code: a starter has those in
/// the language of whoever began it.
std::string essence_of(std::string_view answer) {
  const auto is_comment = [](const std::string& line) { return line.starts_with("//"); };
  std::vector<std::string> lines = split(answer, "\n");
  while (!lines.empty() && is_comment(lines.back())) lines.pop_back();
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_comment));
  return join(split(join(lines, ""), " \t"), "");
}

void remark_on_copies(const Exercise& exercise, std::vector<Submission>& submissions) {
  std::map<std::string, std::vector<Submission*>> by_code;
  for (Submission& submission : submissions) {
    const auto answer = submission.answers.find(exercise.name.id);
    if (answer == submission.answers.end()) continue;
    by_code[essence_of(answer->second)].push_back(&submission);
  }
  // Those who did nothing copied nothing.
  by_code.erase(essence_of(text_of(exercise.starter)));
  by_code.erase("");
  for (const auto& [code, sharers] : by_code) {
    for (Submission* const one : sharers) {
      std::vector<std::string> others;
      for (const Submission* const other : sharers) {
        if (other != one) others.push_back(other->entry);
      }
      if (others.empty()) continue;
      one->remarks.push_back("identical in " + exercise.name.id + " to " + first_few(others));
    }
  }
}

}  // namespace

void add_remarks(const Course& course, const Assignment& assignment,
                 std::vector<Submission>& submissions) {
  for (Submission& submission : submissions) {
    if (submission.sender.is_late) submission.remarks.insert(submission.remarks.begin(), "late");
    std::vector<std::string> not_set;
    for (const auto& answer : submission.answers) {
      const auto is_it = [&](const auto& item) { return item.exercise.id == answer.first; };
      if (std::ranges::none_of(assignment.items, is_it)) not_set.push_back(answer.first);
    }
    if (!not_set.empty())
      submission.remarks.push_back("not in the assignment: " + first_few(not_set));
  }
  for (const Assignment::Item& item : assignment.items) {
    remark_on_copies(load_exercise(course, item.exercise), submissions);
  }
}

std::optional<std::string> describe_passed_over(const Submission& submission) {
  std::vector<std::string> names;
  for (const FileUse& file : submission.files) {
    if (file.is_passed_over) names.push_back(file.name);
  }
  if (names.empty()) return std::nullopt;
  return "not graded: " + first_few(names);
}

}  // namespace workbook
