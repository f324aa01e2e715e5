#include "weave/exercise_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "exercise/briefing.hpp"
#include "record/run_files.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

/// Longer than any fence that the prose inside is likely to have.
constexpr const char* outer_fence = "::::::::";

/// The cell takes its block's colour if just one thread touched it.
Html view_element(const DrawnArray& array, std::size_t i) {
  constexpr int colours = 6;
  if (array.touchers.empty()) return tag("td", "", array.values[i]);
  const Touchers& touchers = array.touchers[i];
  return tag("td", touchers.count == 1 ? fmt::format("wb-block-{}", touchers.block % colours) : "",
             array.values[i] + tag("small", "", label_of(touchers)));
}

std::string caption_of(const DrawnArray& array) {
  constexpr std::array roles{phrase::example_given, phrase::example_before,
                             phrase::example_expected};
  return in_words({roles.at(static_cast<std::size_t>(array.role)), {{"array", array.name}}});
}

messages::Message introduce(const Example& example) {
  const messages::Argument number{"number", example.case_number}, name{"name", example.case_name};
  if (example.case_number == 1) {
    if (example.case_name.empty()) return phrase::example_first;
    return {phrase::example_first_named, {name}};
  }
  if (example.case_name.empty()) return {phrase::example_later, {number}};
  return {phrase::example_later_named, {number, name}};
}

Html view_array(const DrawnArray& array) {
  Html rows;
  for (std::size_t first = 0; first < array.values.size(); first += array.columns) {
    Html cells;
    for (std::size_t i = first; i < std::min(first + array.columns, array.values.size()); ++i) {
      cells += view_element(array, i);
    }
    rows += tag("tr", "", cells);
  }
  return Html::element("div", {{"class", "wb-array"}, {"tabindex", "0"}},
                       tag("table", "", tag("caption", "", caption_of(array)) + rows));
}

void add_example(Page& page, const Example& example) {
  if (example.arrays.empty()) return;
  Html arrays;
  std::string note = in_words(introduce(example));
  for (const DrawnArray& array : example.arrays) arrays += view_array(array);
  if (std::any_of(example.arrays.begin(), example.arrays.end(),
                  [](const DrawnArray& array) { return !array.touchers.empty(); })) {
    note = then_text(note, in_words(phrase::example_threads));
  }
  page.add_lines(heading(2, phrase::heading_example));
  page.add_view(tag("div", "wb-arrays", arrays) + tag("p", "wb-note", note));
}

void add_starter(Page& page, const Exercise& exercise, const std::optional<RunPages>& run_pages) {
  const std::string command = "\n\n```sh\n./workbook exercise watch " + exercise.name.id + "\n```";
  page.add_lines(heading(2, run_pages ? phrase::heading_answer : phrase::heading_starter));
  if (!run_pages) page.add_lines(in_words(phrase::watch_command) + command);
  page.add_view(run_pages ? view_exercise_panel(page, exercise, *run_pages)
                          : Html::code(text_of(exercise.starter), 1));
  page.add_view(
      folded(in_words(phrase::how_checker_calls), Html::code(text_of(exercise.harness), 1)));
  if (run_pages) page.add_lines(in_words(phrase::watch_command_instead) + command);
  const Html link =
      page.offer(exercise.name.stem + ".cu", exercise.name.path(), starter_file(exercise));
  page.add_view(tag("p", "", sentence(phrase::download_starter, {{"file", link}})));
}

}  // namespace

Page weave_exercise(const ShownExercise& shown, const Subjects& subjects, const Diagrams& diagrams,
                    const std::optional<RunPages>& run_pages, std::vector<std::string>& mistakes) {
  const Exercise& exercise = shown.exercise;
  const ExerciseName& name = exercise.name;
  Page page{page_of(name), name.path(),
            in_words({phrase::exercise_page_title, {{"id", name.id}, {"title", exercise.title}}})};
  ProseWeaver weaver(page, subjects, diagrams, nullptr, mistakes);
  const auto add_folded = [&](const messages::Message& title, const Excerpt& prose,
                              const Html& ending) {
    const std::string view = page.number_of(folded(in_words(title), Html::content() + ending));
    page.add_lines(outer_fence + ("{wb} " + view));
    weaver.add(prose);
    page.add_lines(outer_fence);
  };

  page.add_lines("(exercise-" + name.id + ")=\n# " + page.title);
  page.add_view(tag("p", "wb-exercise-kind", describe_kind(exercise.kind)));
  weaver.add(exercise.task);
  add_example(page, shown.example);
  add_starter(page, exercise, run_pages);
  if (!exercise.hints.empty()) page.add_lines(heading(2, phrase::heading_hints));
  for (std::size_t i = 0; i < exercise.hints.size(); ++i) {
    add_folded({phrase::hint_fold, {{"number", i + 1}, {"all", exercise.hints.size()}}},
               exercise.hints[i], {});
  }
  if (exercise.solution.empty()) return page;
  page.add_lines(heading(2, phrase::heading_solution));
  add_folded(phrase::show_solution, exercise.explanation,
             Html::code(text_of(exercise.solution), 1));
  return page;
}

}  // namespace workbook
