#include "weave/run_panels.hpp"

#include <algorithm>

#include "record/run_files.hpp"
#include "support/text.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

Html view_panel(const Page& page, const RunPages& pages, Html::Attributes attributes,
                const Html& without_scripts) {
  std::string root;
  for (auto depth = std::ranges::count(page.name, '/'); depth > 0; --depth) root += "../";
  attributes["class"] = "wb-run";
  attributes["data-root"] = root.empty() ? "./" : root;
  if (pages.is_translation) root += "../";
  return Html::element("div", attributes, without_scripts) +
         Html::element("script", {{"defer", "defer"}, {"src", root + "_run/page/start.js"}});
}

Html needs_scripts(const messages::Message& notice) {
  return tag("noscript", "", tag("p", "wb-note", in_words(notice)));
}

Html link_from_the_top(const std::string& page_name, const messages::Message& text) {
  return Html::element("a", {{"href", url_of(page_name) + ".html"}}, in_words(text));
}

}  // namespace

Html view_exercise_panel(const Page& page, const Exercise& exercise, const RunPages& pages) {
  const std::string starter = text_of(exercise.starter);
  return view_panel(
      page, pages,
      {{"data-kind", "exercise"},
       {"data-id", exercise.name.id},
       {"data-file", exercise.name.stem + ".cu"},
       {"data-code", starter},
       {"data-hints", exercise.hints.empty() ? "" : std::to_string(exercise.hints.size())},
       {"data-solution", exercise.solution.empty() ? "" : "yes"},
       {"data-progress", url_of(pages.progress) + ".html"}},
      Html::code(starter, 1));
}

void add_lesson_panel(Page& page, const Lesson& lesson, const RunPages& pages) {
  page.add_lines(heading(2, phrase::heading_edit_and_run));
  if (const messages::Message obstacle = why_not_in_a_page(lesson); !obstacle.empty()) {
    return page.add_view(tag("p", "wb-note", in_words(obstacle)));
  }
  page.add_view(view_panel(page, pages,
                           {{"data-kind", "lesson"},
                            {"data-id", lesson.name.id},
                            {"data-file", lesson.name.stem + ".cu"}},
                           needs_scripts(phrase::lesson_needs_scripts)));
}

Page weave_playground(const RunPages& pages, const std::vector<PlaygroundExample>& examples) {
  Page page{pages.playground, "src/web/examples", in_words(phrase::playground_title)};
  page.add_lines(heading(1, phrase::playground_title) + "\n\n" +
                 in_words(phrase::playground_introduction));
  Json list = Json::array();
  for (const auto& [title, code] : examples) {
    list.push_back({{"title", title}, {"code", code}});
  }
  page.add_view(view_panel(
      page, pages,
      {{"data-kind", "playground"}, {"data-file", playground_file}, {"data-examples", list.dump()}},
      needs_scripts(phrase::playground_needs_scripts)));
  return page;
}

Page weave_progress(const RunPages& pages) {
  Page page{pages.progress, "chapters", in_words(phrase::progress_page_title)};
  page.add_lines(heading(1, phrase::progress_page_title) + "\n\n" +
                 in_words(phrase::progress_introduction));
  page.add_view(view_panel(page, pages, {{"data-kind", "progress"}},
                           needs_scripts(phrase::progress_needs_scripts)));
  return page;
}

Html view_invitation(const RunPages& pages, const Exercise* first) {
  const Filling playground{"playground",
                           link_from_the_top(pages.playground, phrase::playground_link)};
  const Filling promise{"promise", tag("strong", "", in_words(phrase::invitation_promise))};
  if (first == nullptr) {
    return tag("p", "wb-invitation",
               sentence(phrase::invitation_to_playground, {promise, playground}));
  }
  const Filling exercise{
      "exercise",
      link_from_the_top(page_of(first->name), {phrase::exercise_link, {{"id", first->name.id}}})};
  const Filling progress{"progress", link_from_the_top(pages.progress, phrase::progress_link)};
  return tag("p", "wb-invitation",
             sentence(phrase::invitation_to_exercises, {promise, exercise, progress, playground}));
}

}  // namespace workbook
