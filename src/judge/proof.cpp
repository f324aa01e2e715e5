#include "judge/proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/feedback.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// A finding is listed before the wrong elements that it causes, and is the better reason.
bool shows(const CaseResult& result, std::optional<Reason> reason) {
  if (result.passed()) return false;
  if (reason == Reason::wrong_element) return result.faults.front().reason == reason;
  return !reason || result.failed_for(*reason);
}

Proof::Trial trial_of_solution(const Assessment& assessment) {
  const Message finding =
      assessment.passed()
          ? Message{assessment.budgets_unjudged() ? phrase::solution_passes_unbudgeted
                                                  : phrase::solution_passes,
                    {{"cases", assessment.case_count}}}
          : Message{phrase::solution_must_pass, {{"outcome", list_reasons(assessment)}}};
  return {phrase::the_solution, 0, assessment, assessment.passed(), finding};
}

Proof::Trial trial_of_failure(const Message& who, const WrongAnswer& wrong,
                              const Assessment& assessment) {
  using messages::Argument;
  Proof::Trial trial{who, wrong.line, assessment, fails_as_meant(assessment, wrong.reason), {}};
  const Argument answer{"answer", who};
  const Message outcome = assessment.passed() ? phrase::a_pass : list_reasons(assessment);
  if (trial.as_meant) {
    trial.finding = {phrase::fails_as_meant,
                     {answer, wrong.reason ? Argument{"reasons", name_of(*wrong.reason)}
                                           : Argument{"reasons", outcome}}};
  } else if (wrong.reason) {
    trial.finding = {phrase::must_fail_for,
                     {answer, {"reason", name_of(*wrong.reason)}, {"outcome", outcome}}};
  } else {
    trial.finding = {phrase::must_fail, {answer, {"outcome", outcome}}};
  }
  return trial;
}

}  // namespace

bool fails_as_meant(const Assessment& assessment, std::optional<Reason> reason) {
  const std::vector<CaseResult>& results = assessment.results;
  if (reason == Reason::budget) return reasons_of(results) == std::vector{Reason::budget};
  return std::any_of(results.begin(), results.end(),
                     [&](const CaseResult& result) { return shows(result, reason); });
}

bool Proof::holds() const {
  return std::all_of(trials.begin(), trials.end(), std::mem_fn(&Trial::as_meant));
}

Proof prove_exercise(const Runner& runner, const Exercise& exercise, Seed seed, bool every_case) {
  const std::vector<TestCase> cases = make_cases(runner, exercise, seed);
  const std::string path = exercise.name.path();
  Proof proof{exercise.solution.empty(), {}};
  if (!proof.lacks_solution) {
    proof.trials.push_back(trial_of_solution(
        assess({runner, exercise, {path, text_in_place(exercise.solution)}}, cases)));
  }
  if (!runner.simulated()) return proof;

  const auto try_failure = [&](const Message& who, const WrongAnswer& wrong) {
    // A budget is the reason only if no case shows another.
    const auto enough = [&](const CaseResult& result) {
      return !every_case && wrong.reason != Reason::budget && shows(result, wrong.reason);
    };
    proof.trials.push_back(trial_of_failure(
        who, wrong, assess({runner, exercise, {path, wrong.code}}, cases, enough)));
  };
  try_failure(phrase::the_starter, {0, exercise.starter_reason, text_in_place(exercise.starter)});
  for (const WrongAnswer& wrong : exercise.wrong_answers)
    try_failure(phrase::a_wrong_answer, wrong);
  return proof;
}

std::string describe_proof(const Proof& proof, const ExerciseName& name, bool verbose) {
  std::string details;
  std::vector<std::string> shown;
  if (proof.lacks_solution) shown.push_back(in_english(phrase::solution_skipped));
  for (const Proof::Trial& trial : proof.trials) {
    shown.push_back(in_english(trial.finding));
    if (trial.as_meant && !verbose) continue;
    details += fmt::format("{}{}: {}: {}\n{}\n", name.path(),
                           trial.line > 0 ? fmt::format(":{}", trial.line) : "",
                           trial.as_meant ? "note" : "error",
                           in_english(trial.as_meant ? trial.answer : trial.finding),
                           describe_assessment(trial.assessment));
  }
  if (!proof.holds()) return details + "FAIL  " + name.stem + '\n';
  return details + "ok    " + name.stem + ": " + join(shown, "; ") + '\n';
}

}  // namespace workbook
