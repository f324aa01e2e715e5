#include "exercise/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace workbook {
namespace {

double total_of(const std::vector<std::string>& counters, const Reply& reply) {
  double total = 0;
  for (const std::string& counter : counters) {
    if (reply.totals.contains(counter)) total += reply.totals.at(counter);
  }
  return total;
}

/// The lines that spend most of a budget.
std::string costliest_lines(const Budget& budget, const Reply& reply) {
  constexpr std::size_t most_lines = 4;
  std::map<std::string, double> cost_at;
  for (const LineCount& line : reply.lines) {
    if (std::count(budget.counters.begin(), budget.counters.end(), line.counter) == 0) continue;
    cost_at[fmt::format("{}:{}", line.place.file, line.place.line)] += line.count;
  }
  std::vector<std::pair<std::string, double>> costs(cost_at.begin(), cost_at.end());
  std::stable_sort(costs.begin(), costs.end(),
                   [](auto& a, auto& b) { return a.second > b.second; });
  costs.resize(std::min(costs.size(), most_lines));
  std::string text;
  for (const auto& [place, cost] : costs)
    text += fmt::format("\n{}: note: {} of them on this line", place, cost);
  return text;
}

void judge_budget(const Budget& budget, const Reply& reply, CaseResult& result) {
  const double total = total_of(budget.counters, reply);
  const std::string name = join(budget.counters, " + ");
  const std::string limit =
      fmt::format("{} {:.10g}", budget.is_ceiling ? "at most" : "at least", budget.limit);
  if (budget.is_ceiling ? total <= budget.limit : total >= budget.limit) {
    result.budgets_met.push_back(fmt::format("{} {} ({})", name, total, limit));
    return;
  }
  result.faults.push_back(
      {"budget", fmt::format("The simulator counted {} {}, and the budget is {}.{}", total, name,
                             limit, costliest_lines(budget, reply))});
}

void judge_reply(const TestCase& test, const Reply& reply, bool simulated, CaseResult& result) {
  if (!reply.cuda_error.empty()) {
    result.faults.push_back({"cuda-error", "CUDA reported " + reply.cuda_error + "."});
    return;
  }
  bool needs_work = false;
  for (std::size_t i = 0; i < test.operands.size(); ++i) {
    const Operand& operand = test.operands[i];
    needs_work = needs_work || operand.before.bytes != operand.after.bytes;
    std::optional<Difference> difference = compare_elements(operand, reply.operands[i]);
    if (!difference) continue;
    result.faults.push_back({"wrong-element", describe_difference(*difference)});
    if (!result.difference) result.difference = std::move(difference);
  }
  if (!simulated) {
    result.budgets_unjudged = !test.budgets.empty();
    return;
  }
  if (result.passed() && needs_work && total_of({"global_stores", "atomics"}, reply) == 0) {
    result.faults.push_back({"no-kernel", "The results are right, but no kernel wrote them."});
  }
  for (const Budget& budget : test.budgets) judge_budget(budget, reply, result);
}

}  // namespace

bool CaseResult::failed_for(const std::string& reason) const {
  return std::any_of(faults.begin(), faults.end(),
                     [&](const Fault& fault) { return fault.reason == reason; });
}

CaseResult judge_case(const TestCase& test, const Observation& seen) {
  CaseResult result;
  result.name = test.name;
  result.printed = seen.printed;
  for (const Finding& finding : seen.findings) {
    result.faults.push_back({std::string(name_of(finding.kind)), std::string(trim(finding.text))});
    result.printed = replace_all(result.printed, finding.text, "");
  }
  if (seen.bad_end) {
    result.faults.push_back(*seen.bad_end);
  } else if (!seen.reply) {
    result.faults.push_back({"early-exit", "The program exited before it returned its results."});
  } else {
    judge_reply(test, *seen.reply, seen.simulated, result);
  }
  return result;
}

}  // namespace workbook
