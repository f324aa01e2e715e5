#include "weave/run_panels.hpp"

#include <algorithm>

#include "record/run_files.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

Html view_panel(const Page& page, Html::Attributes attributes, const Html& without_scripts) {
  std::string root;
  for (auto depth = std::ranges::count(page.name, '/'); depth > 0; --depth) root += "../";
  attributes["class"] = "wb-run";
  attributes["data-root"] = root.empty() ? "./" : root;
  return Html::element("div", attributes, without_scripts) +
         Html::element("script", {{"defer", "defer"}, {"src", root + "_run/page/start.js"}});
}

Html needs_scripts(const std::string& what) {
  return tag("noscript", "", tag("p", "wb-note", what + " needs JavaScript."));
}

Html link_from_the_top(const std::string& page_name, const std::string& text) {
  return Html::element("a", {{"href", url_of(page_name) + ".html"}}, text);
}

}  // namespace

Html view_exercise_panel(const Page& page, const Exercise& exercise, const RunPages& pages) {
  const std::string starter = text_of(exercise.starter);
  return view_panel(
      page,
      {{"data-kind", "exercise"},
       {"data-id", exercise.name.id},
       {"data-file", exercise.name.stem + ".cu"},
       {"data-code", starter},
       {"data-hints", exercise.hints.empty() ? "" : std::to_string(exercise.hints.size())},
       {"data-solution", exercise.solution.empty() ? "" : "yes"},
       {"data-progress", url_of(pages.progress) + ".html"}},
      Html::code(starter, 1));
}

void add_lesson_panel(Page& page, const Lesson& lesson) {
  page.add_lines("## Edit and run");
  if (const messages::Message obstacle = why_not_in_a_page(lesson); !obstacle.empty()) {
    return page.add_view(tag("p", "wb-note", in_english(obstacle)));
  }
  page.add_view(view_panel(page,
                           {{"data-kind", "lesson"},
                            {"data-id", lesson.name.id},
                            {"data-file", lesson.name.stem + ".cu"}},
                           needs_scripts("Running the lesson here")));
}

Page weave_playground(const std::string& name, const std::vector<PlaygroundExample>& examples) {
  Page page{name, "src/web/examples", "Playground"};
  page.add_lines(
      "# Playground\n\nWrite any CUDA program, and run it on the simulator in this page. It names "
      "each race and bad access at its line, and counts each line's memory requests. It cannot "
      "tell you a GPU's speed. Your code goes to no server.");
  Json list = Json::array();
  for (const auto& [title, code] : examples) {
    list.push_back({{"title", title}, {"code", code}});
  }
  page.add_view(view_panel(
      page,
      {{"data-kind", "playground"}, {"data-file", playground_file}, {"data-examples", list.dump()}},
      needs_scripts("The playground")));
  return page;
}

Page weave_progress(const std::string& name) {
  Page page{name, "chapters", "Your progress"};
  page.add_lines(
      "# Your progress\n\nYour answers are kept in this browser, and nowhere else. Download them "
      "to hand them in, to keep a copy, or to load them on another computer.");
  page.add_view(view_panel(page, {{"data-kind", "progress"}}, needs_scripts("This list")));
  return page;
}

Html view_invitation(const RunPages& pages, const Exercise* first) {
  const Html playground = link_from_the_top(pages.playground, "the playground");
  const Html promise = tag("strong", "", "Write CUDA in this browser, with nothing to install.");
  if (first == nullptr) {
    return tag("p", "wb-invitation", promise + " Run a program of your own in " + playground + ".");
  }
  return tag("p", "wb-invitation",
             promise + " Begin with " +
                 link_from_the_top(page_of(first->name), "exercise " + first->name.id) +
                 ", and be told which line is wrong and why. See " +
                 link_from_the_top(pages.progress, "your progress") +
                 ", or run a program of your own in " + playground + ".");
}

}  // namespace workbook
