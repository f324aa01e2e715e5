#include "study/tutor.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <future>
#include <utility>

#include "exercise/briefing.hpp"
#include "judge/counters.hpp"
#include "judge/difference_picture.hpp"
#include "judge/feedback.hpp"
#include "judge/replay.hpp"
#include "study/replay_file.hpp"
#include "study/seed.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "translation/translate_exercise.hpp"

namespace workbook {
namespace {

std::size_t width_of_prose() {
  constexpr std::size_t widest = 100;
  winsize terminal{};
  const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0;
  return is_known ? std::min<std::size_t>(terminal.ws_col, widest) : widest;
}

/// Coloured if stdout is a terminal and NO_COLOR is not set.
Pen pen_for_stdout() {
  const char* const refusal = std::getenv("NO_COLOR");
  return {isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0')};
}

std::string draw_threads(const std::vector<TracedArray>& arrays) {
  std::string text;
  for (const TracedArray& array : arrays) text += describe_threads(array.operand, array.map);
  return text;
}

/// Draws the first failure where that helps: who wrote each element, and how a picture differs.
std::string illustrate(const Assessment& assessment, const AnswerProgram& program,
                       const std::vector<TestCase>& cases, const fs::path& picture) {
  std::error_code absent;
  fs::remove(picture, absent);
  const CaseResult* const failure = assessment.failure_to_draw();
  if (failure == nullptr) return "";
  std::string text =
      draw_threads(trace_arrays(program, cases[failure - assessment.results.data()], false));
  if (failure->difference->operand.width == 0) return text;
  write_file(picture, difference_picture(*failure->difference));
  return text + in_words({phrase::difference_drawn, {{"file", as_typed(picture)}}}) + '\n';
}

std::vector<TestCase> choose_cases(std::vector<TestCase> cases, const CheckOptions& options) {
  if (!options.only_case) return cases;
  if (*options.only_case < 1 || *options.only_case > cases.size())
    throw Error(in_words({phrase::no_such_case, {{"count", cases.size()}}}));
  return {cases[*options.only_case - 1]};
}

/// What --verbose, --threads and --profile add.
std::string describe_extras(const AnswerProgram& program, const std::vector<TestCase>& cases,
                            const Assessment& assessment, const CheckOptions& options,
                            const Pen& pen) {
  constexpr std::size_t some_elements = 256;
  const std::vector<CaseResult>& results = assessment.results;
  std::string text;
  for (std::size_t i = 0; options.verbose && i < results.size(); ++i) {
    text +=
        describe_in_full(cases[i], results[i], options.only_case ? SIZE_MAX : some_elements, pen);
  }
  if (options.threads && !results.front().never_ends()) {
    const std::string maps = draw_threads(trace_arrays(program, cases.front(), true));
    const Message heading{phrase::threads_with_case, {{"case", cases.front().name}}};
    text += '\n' + pen(Ink::bold, in_words(heading)) + '\n' +
            (maps.empty() ? in_words(phrase::no_threads_seen) + '\n' : maps);
  }
  if (!options.profile) return text;
  return text + '\n' +
         describe_table(
             counters_by_line(results[std::min(largest_case(cases), results.size() - 1)]));
}

}  // namespace

Tutor::Tutor(const Course& course, std::string invocation, const std::string& language)
    : course_(course),
      invocation_(std::move(invocation)),
      exercises_(load_exercises(course)),
      workspace_(course),
      pen_(pen_for_stdout()) {
  if (exercises_.empty()) throw Error({course.root}, in_words(phrase::course_lacks_exercises));
  for (Exercise& exercise : exercises_)
    exercise = translated(std::move(exercise), course.root, language);
}

const Exercise& Tutor::choose(const std::string& id) const {
  if (id.empty()) {
    const Exercise* const last = saved_last();
    if (last == nullptr)
      throw Error(in_words({phrase::nothing_is_started, {{"command", command("start")}}}));
    return *last;
  }
  std::vector<ExerciseName> names;
  for (const Exercise& exercise : exercises_) names.push_back(exercise.name);
  const std::string found = find_exercise(names, id).id;
  const Exercise& chosen =
      *std::find_if(exercises_.begin(), exercises_.end(),
                    [&](const Exercise& exercise) { return exercise.name.id == found; });
  // A verdict on the file in my-work/ would be taken for one on the file that was named.
  const auto is = [&](const fs::path& file) {
    std::error_code absent;
    return fs::equivalent(id, file, absent);
  };
  if (id.ends_with(".cu") && fs::exists(id) && !is(workspace_.file(chosen.name)) &&
      !is(course_.root / chosen.name.path())) {
    throw Error(
        {id}, in_words({phrase::answer_is_elsewhere, {{"id", found}, {"file", file_of(chosen)}}}));
  }
  return chosen;
}

const Exercise* Tutor::choose_next(const std::string& id) const {
  return id.empty() ? next_to_do(saved_last()) : &choose(id);
}

const Exercise* Tutor::saved_last() const {
  const Exercise* last = nullptr;
  auto latest = fs::file_time_type::min();
  for (const Exercise& exercise : exercises_) {
    std::error_code absent;
    const fs::file_time_type saved = fs::last_write_time(workspace_.file(exercise.name), absent);
    if (absent || saved < latest) continue;
    latest = saved;
    last = &exercise;
  }
  return last;
}

const Exercise* Tutor::next_to_do(const Exercise* from) const {
  return workbook::next_to_do(
      exercises_, from, [&](const Exercise& exercise) { return workspace_.standing(exercise); });
}

std::string Tutor::command(const std::string& words) const {
  return invocation_ + " exercise " + words;
}

std::string Tutor::file_of(const Exercise& exercise) const {
  return as_typed(workspace_.file(exercise.name));
}

std::string Tutor::describe_task(const Exercise& exercise) const {
  std::string lessons;
  for (const LessonName& lesson : lessons_named_by(exercise, course_.lessons)) {
    lessons +=
        in_words({phrase::read_lesson, {{"file", as_typed(course_.root / lesson.path())}}}) + '\n';
  }
  const Message heading{phrase::task_heading,
                        {{"exercise", pen_(Ink::bold, heading_of(exercise))},
                         {"kind", describe_kind(exercise.kind)}}};
  return fmt::format("{}\n\n{}{}", in_words(heading),
                     plain_text(exercise.task, pen_, width_of_prose()),
                     lessons.empty() ? "" : '\n' + lessons);
}

std::string Tutor::describe_progress(const std::vector<Exercise>& exercises) const {
  constexpr std::size_t width = 30;
  const std::size_t passed = std::count_if(exercises.begin(), exercises.end(), [&](auto& exercise) {
    return workspace_.standing(exercise) == Standing::passed;
  });
  const std::size_t filled = std::max<std::size_t>(width * passed / exercises.size(), passed > 0);
  return fmt::format(
      "[{}{}] {}\n", pen_(Ink::green, std::string(filled, '#')), std::string(width - filled, '-'),
      in_words({phrase::exercises_passed, {{"passed", passed}, {"all", exercises.size()}}}));
}

std::string Tutor::hint(const Exercise& exercise) {
  const std::size_t count = workspace_.take_hint(exercise);
  if (count == 0) return in_words({phrase::no_hints, {{"exercise", heading_of(exercise)}}}) + '\n';
  std::vector<std::string> hints;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string title =
        in_words({phrase::hint_title,
                  {{"number", i + 1}, {"all", exercise.hints.size()}, {"id", exercise.name.id}}});
    hints.push_back(pen_(Ink::bold, title) + '\n' +
                    plain_text(exercise.hints[i], pen_, width_of_prose()));
  }
  return join(hints, "\n");
}

CheckReport Tutor::check(const Exercise& exercise, const Runner& runner,
                         const CheckOptions& options) {
  const std::string& id = exercise.name.id;
  if (!workspace_.has(exercise.name)) {
    throw Error(in_words(
        {phrase::exercise_not_started, {{"id", id}, {"command", command("start " + id)}}}));
  }
  const Answer answer{file_of(exercise), workspace_.read(exercise.name)};
  const Seed seed = options.seed.value_or(fresh_seed());
  to_stdout(in_words({phrase::checking_answer,
                      {{"file", answer.path},
                       {"machine", runner.machine()},
                       {"seed", std::to_string(seed)}}}) +
            '\n');
  auto making = std::async(std::launch::async, [&] { return make_cases(runner, exercise, seed); });
  const AnswerProgram program(runner, exercise, answer);
  const std::vector<TestCase> cases = choose_cases(making.get(), options);
  const Assessment assessment = assess(program, cases, std::mem_fn(&CaseResult::never_ends));

  CheckReport report{Exit::ok, assessment.completes_exercise() && !options.only_case,
                     describe_assessment(assessment, pen_)};
  if (!assessment.passed()) report.exit = assessment.compiled ? Exit::failed : Exit::bad_input;
  const fs::path folder = exercise_build_folder(course_);
  report.text += illustrate(assessment, program, cases, folder / (id + "-difference.bmp"));
  if (assessment.compiled)
    report.text += describe_extras(program, cases, assessment, options, pen_);
  if (assessment.passed()) {
    const std::string table =
        describe_table(compare_with_solution(runner, exercise, program, cases, assessment));
    if (!table.empty()) report.text += '\n' + table;
  }
  if (assessment.compiled && !options.replay_viewer.empty()) {
    const auto [name, replay] = replay_answer(program, answer, cases, assessment);
    report.text += '\n' + save_replay(replay, {phrase::replay_with_case, {{"case", name}}},
                                      folder / (id + "-replay.html"), options.replay_viewer);
  }
  report.text += '\n' + close_verdict(exercise, answer, assessment, options);
  return report;
}

std::string Tutor::close_verdict(const Exercise& exercise, const Answer& answer,
                                 const Assessment& assessment, const CheckOptions& options) {
  const std::string& id = exercise.name.id;
  std::string text;
  std::size_t printed = 0;
  for (const CaseResult& result : assessment.results) printed += split_lines(result.printed).size();
  if (printed != 0 && assessment.passed() && !options.verbose) {
    text = in_words({phrase::printed_on_pass,
                     {{"count", printed}, {"command", command("check " + id + " --verbose")}}}) +
           '\n';
  }
  if (options.only_case && assessment.compiled) {
    return text +
           in_words({assessment.passed() ? phrase::one_case_passed : phrase::one_case_failed,
                     {{"number", *options.only_case}}}) +
           '\n';
  }
  const bool done = assessment.completes_exercise();
  std::string verdict = in_words(conclude(assessment, heading_of(exercise)));
  if (const bool is_decided = done || !assessment.passed(); is_decided) {
    workspace_.note_verdict(exercise, answer.code, done);
    verdict = pen_(done ? Ink::green : Ink::red, verdict);
  }
  text += verdict + '\n';
  if (done && exercise.lacks_hidden_cases) text += in_words(phrase::hidden_cases_remain) + '\n';
  if (!done || exercise.solution.empty()) return text;
  return text +
         in_words({phrase::compare_with_solution, {{"command", command("solution " + id)}}}) + '\n';
}

}  // namespace workbook
