#include "exercise/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "exercise/feedback.hpp"
#include "exercise/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// A finding is listed before the wrong elements that it causes, and is the better reason.
bool shows(const CaseResult& result, const std::string& reason) {
  if (result.passed()) return false;
  if (reason == "wrong-element") return result.faults.front().reason == reason;
  return reason.empty() || result.failed_for(reason);
}

/// Tries one exercise's answers, and keeps what there is to say about them.
class Proof {
 public:
  Proof(const Toolchain& toolchain, const Exercise& exercise, const VerifyOptions& options)
      : toolchain_(toolchain),
        exercise_(exercise),
        verbose_(options.verbose),
        cases_(make_cases(toolchain, exercise, options.seed)) {
    try_solution();
    if (!toolchain.simulated) return;
    try_failure("the starter", {0, exercise.starter_reason, text_in_place(exercise.starter)});
    for (const WrongAnswer& wrong : exercise.wrong_answers) try_failure("a wrong answer", wrong);
  }

  bool holds() const { return holds_; }

  std::string report() const {
    if (!holds_) return details_ + "FAIL  " + exercise_.name.stem + '\n';
    return details_ + "ok    " + exercise_.name.stem + ": " + join(shown_, "; ") + '\n';
  }

 private:
  void try_solution() {
    if (exercise_.solution.empty()) {
      shown_.emplace_back("skipped the solution, which this copy lacks");
      return;
    }
    const Answer answer{exercise_.name.path(), text_in_place(exercise_.solution)};
    const Assessment assessment = assess({toolchain_, exercise_, answer}, cases_);
    shown_.push_back(fmt::format("the solution passes {}{}", counted(cases_.size(), "case"),
                                 assessment.budgets_unjudged() ? " (budgets not judged)" : ""));
    note(assessment, 0, "the solution", assessment.passed() ? "" : "must pass");
  }

  void try_failure(const std::string& who, const WrongAnswer& wrong) {
    const auto enough = [&](const CaseResult& result) {
      return !verbose_ && wrong.reason != "budget" && shows(result, wrong.reason);
    };
    const Assessment assessment =
        assess({toolchain_, exercise_, {exercise_.name.path(), wrong.code}}, cases_, enough);
    const std::string reason = wrong.reason.empty() ? list_reasons(assessment) : wrong.reason;
    shown_.push_back(who + " fails (" + reason + ")");
    const std::string demand =
        "must compile and fail" + (wrong.reason.empty() ? "" : " for " + wrong.reason);
    note(assessment, wrong.line, who, fails_as_meant(assessment, wrong.reason) ? "" : demand);
  }

  void note(const Assessment& assessment, int line, const std::string& who,
            const std::string& unmet_demand) {
    const Place place{exercise_.name.path(), line};
    if (!unmet_demand.empty()) {
      holds_ = false;
      const std::string outcome = assessment.passed() ? "a pass" : list_reasons(assessment);
      details_ += error_at(place, who + " " + unmet_demand + ", but gets: " + outcome) + '\n';
    } else if (verbose_) {
      details_ += replace_all(error_at(place, who), ": error: ", ": note: ") + '\n';
    } else {
      return;
    }
    details_ += describe_assessment(assessment) + '\n';
  }

  const Toolchain& toolchain_;
  const Exercise& exercise_;
  bool verbose_;
  std::vector<TestCase> cases_;
  bool holds_ = true;
  std::vector<std::string> shown_;
  std::string details_;
};

}  // namespace

bool fails_as_meant(const Assessment& assessment, const std::string& reason) {
  const std::vector<CaseResult>& results = assessment.results;
  if (reason == "budget") return list_reasons(assessment) == "budget";
  return std::any_of(results.begin(), results.end(),
                     [&](const CaseResult& result) { return shows(result, reason); });
}

Exit verify_exercises(const Course& course, const std::vector<ExerciseName>& names,
                      const Toolchain& toolchain, const VerifyOptions& options) {
  fmt::print(stderr, "Verifying on {}, with seed {}.\n", toolchain.machine, options.seed);
  std::mutex output;
  Exit worst = Exit::ok;
  std::size_t verified = 0;
  for_each_in_parallel(names.size(), options.jobs, [&](std::size_t i) {
    Exit exit = Exit::bad_input;
    std::string report;
    try {
      const Exercise exercise = load_exercise(course, names[i]);
      const Proof proof(toolchain, exercise, options);
      exit = proof.holds() ? Exit::ok : Exit::failed;
      report = proof.report();
    } catch (const Error& error) {
      report = fmt::format("{}\nFAIL  {}\n", trim(error.what()), names[i].stem);
    }
    const std::lock_guard lock(output);
    to_stdout(report);
    worst = std::max(worst, exit);
    verified += exit == Exit::ok ? 1 : 0;
  });
  fmt::print("Verified {} of {} on {}.\n", verified, names.size(), toolchain.machine);
  return worst;
}

}  // namespace workbook
