// The verdict that `exercise check` prints, in the same order, as blocks and marks.
#include <algorithm>
#include <array>
#include <functional>

#include "exercise/briefing.hpp"
#include "judge/counters.hpp"
#include "judge/difference_picture.hpp"
#include "judge/feedback.hpp"
#include "judge/replay.hpp"
#include "support/text.hpp"
#include "web/engine/annotator.hpp"
#include "web/engine/desk.hpp"
#include "web/engine/page_runner.hpp"
#include "web/engine/requests.hpp"

namespace workbook::web {
namespace {

void add_cases(const Assessment& assessment, Response& response) {
  Json cases = Json::array();
  for (const CaseResult& result : assessment.results) {
    Json reasons = Json::array();
    for (const Reason reason : reasons_of({&result, 1})) reasons.push_back(name_of(reason));
    cases.push_back(
        {{"name", in_words(result.name)},
         {"passed", result.passed()},
         {"label", in_words(result.passed() ? phrase::case_passes : phrase::case_fails)},
         {"details", details_of(result)},
         {"reasons", reasons}});
  }
  response.add({{"type", "cases"}, {"cases", cases}});
  if (const std::size_t left = assessment.case_count - assessment.results.size(); left > 0) {
    response.add_text(in_words({phrase::cases_not_run, {{"count", left}}}));
  }
}

void add_element_map(const Difference& difference, Response& response) {
  constexpr std::array states{"right", "untouched", "wrong"};
  const DifferenceMap map = map_difference(difference);
  Json cells = Json::array();
  for (const Difference::State state : map.patches) {
    cells.push_back(states.at(static_cast<std::size_t>(state)));
  }
  const messages::Argument array{"array", difference.operand.name};
  const Message caption = map.across * map.down == 1
                              ? Message{phrase::element_map, {array}}
                              : Message{phrase::element_map_in_patches,
                                        {array, {"across", map.across}, {"down", map.down}}};
  response.add({{"type", "elements"},
                {"caption", in_words(caption)},
                {"columns", map.columns},
                {"cells", cells},
                {"legend",
                 {{"right", in_words(phrase::element_is_right)},
                  {"untouched", in_words(phrase::element_is_untouched)},
                  {"wrong", in_words(phrase::element_is_wrong)}}}});
}

void add_thread_maps(const std::vector<TracedArray>& arrays, Response& response) {
  for (const auto& [operand, map] : arrays) {
    Json cells = Json::array();
    for (const Touchers& touchers : map) {
      cells.push_back(
          {{"label", label_of(touchers)}, {"count", touchers.count}, {"block", touchers.block}});
    }
    response.add({{"type", "threads"},
                  {"caption", in_words(introduce_threads(operand))},
                  {"columns", columns_to_draw(operand)},
                  {"cells", cells}});
  }
}

void explain(const CaseResult& failure, Annotator& annotator, Response& response) {
  response.add_heading({phrase::with_case, {{"case", failure.name}}});
  for (std::size_t i = 0; i < std::min(failure.faults.size(), most_faults); ++i) {
    annotator.add_fault(failure.faults[i]);
  }
  if (failure.difference && failure.difference->states.size() > 1) {
    add_element_map(*failure.difference, response);
  }
  annotator.add_warnings(failure.warnings, most_faults);
  if (!trim(failure.printed).empty()) {
    response.add_console(phrase::it_printed, failure.printed, most_printed_lines);
  }
}

void add_remarks_on_pass(const Assessment& assessment, Annotator& annotator, Response& response) {
  annotator.add_warnings(warnings_of_a_pass(assessment), most_faults);
  const CaseResult& first = assessment.results.front();
  if (trim(first.printed).empty()) return;
  response.add_heading({phrase::with_case, {{"case", first.name}}});
  response.add_console(phrase::it_printed, first.printed);
}

void illustrate(const Assessment& assessment, const AnswerProgram& program,
                const std::vector<TestCase>& cases, Response& response) {
  const CaseResult* const failure = assessment.failure_to_draw();
  if (failure == nullptr) return;
  add_thread_maps(trace_arrays(program, cases[failure - assessment.results.data()], false),
                  response);
  const Difference& difference = *failure->difference;
  if (difference.operand.width == 0) return;
  response.add_picture(in_words(phrase::difference_caption),
                       in_words({phrase::difference_alt, {{"array", difference.operand.name}}}),
                       "image/bmp", difference_picture(difference));
}

void add_all_threads(const AnswerProgram& program, const TestCase& test, Response& response) {
  response.add_heading({phrase::threads_with_case, {{"case", test.name}}});
  const std::vector<TracedArray> arrays = trace_arrays(program, test, true);
  add_thread_maps(arrays, response);
  if (arrays.empty()) response.add_text(in_words(phrase::no_threads_seen));
}

}  // namespace

Response check_answer(const Json& request, Computer& computer) {
  Desk desk(request, computer);
  const Exercise exercise = desk.exercise(request.at("exercise"));
  Progress progress = desk.progress(exercise);
  const Answer answer{file_of(exercise), desk.answer(exercise)};
  const Seed seed = request.at("seed");

  const PageRunner runner(computer, desk.course().flags);
  const AnswerProgram program(runner, exercise, answer);
  const std::vector<TestCase> cases =
      program.compiled() ? make_cases(runner, exercise, seed) : std::vector<TestCase>();
  const Assessment assessment = assess(program, cases, std::mem_fn(&CaseResult::never_ends));

  Response response;
  Annotator annotator(response, answer.path);
  annotator.add_log(describe_compilation(assessment.compiler_report));
  if (assessment.compiled) {
    add_cases(assessment, response);
    if (const CaseResult* const failure = assessment.first_failure()) {
      explain(*failure, annotator, response);
    }
    illustrate(assessment, program, cases, response);
    if (request.value("threads", false) && !assessment.results.front().never_ends()) {
      add_all_threads(program, cases.front(), response);
    }
    if (assessment.passed()) {
      add_remarks_on_pass(assessment, annotator, response);
      const auto [caption, columns, rows] =
          compare_with_solution(runner, exercise, program, cases, assessment);
      if (!rows.empty()) response.add_table(in_words(caption), columns, rows);
    }
    if (request.value("replay", false)) {
      const auto [name, replay] = replay_answer(program, answer, cases, assessment);
      response.add_replay(in_words({phrase::replay_with_case, {{"case", name}}}), replay);
    }
    response.add_text(in_words({phrase::checked_in_page, {{"seed", seed}}}));
  }
  progress.note_verdict(exercise, answer.code, assessment.passed());
  desk.save(exercise, progress, response);
  if (assessment.passed()) desk.describe(exercise.name.id, response);
  response.conclude(assessment.passed() ? Outcome::good : Outcome::bad,
                    conclude(assessment, heading_of(exercise)));
  return response;
}

}  // namespace workbook::web
