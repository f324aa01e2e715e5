#include "weave/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "weave/sentence.hpp"

namespace workbook {
namespace {

constexpr const char* document_form = R"(<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
{title}
{styles}{head}</head>
<body data-theme="light">
<template id="cover">{logo}{course}<p class="wb-author">{author}</p>{results}</template>
<template id="contents">{contents}</template>
<main data-machine="{machine}">
{articles}</main>
<script>window.MathJax = {{startup: {{typeset: false}}, options: {{enableMenu: false}}}}</script>
{scripts}</body>
</html>
)";

/// Of a view that has no holes for Sphinx to fill.
std::string markup_of(const Html& view) {
  return view.empty() ? "" : view.parts().front().text;
}

std::string elements_for(const std::vector<std::string>& files, std::string_view ending) {
  std::string markup;
  for (const std::string& file : files) {
    if (!file.ends_with(ending)) continue;
    markup += ending == ".css" ? R"(<link rel="stylesheet" href=")" + file + "\">\n"
                               : "<script src=\"" + file + "\"></script>\n";
  }
  return markup;
}

std::vector<std::string> files_for(Medium medium) {
  std::vector<std::string> files{"_static/tex-svg-full.js", "_static/words.js",
                                 "_static/say.js",          "_static/replay_timeline.js",
                                 "_static/replay_story.js", "_static/replay_arrays.js",
                                 "_static/replay.js",       "_formats/articles.js"};
  if (medium == Medium::paper) {
    files.insert(files.end(), {"_formats/paper.css", "_formats/paper.js"});
  } else {
    files.insert(files.end(), {"_reveal/reveal.css", "_reveal/reveal.js", "_reveal/notes.js",
                               "_formats/slides.css", "_formats/pieces.js", "_formats/slides.js"});
  }
  return files;
}

}  // namespace

std::vector<Division> divisions_of(const Manuscript& manuscript, const std::vector<Page>& pages) {
  std::vector<Division> divisions;
  for (const MarkdownPage& page : manuscript.pages) {
    if (page.chapter.empty() && page.stem == "index")
      divisions.push_back({"index", false, {"index"}});
  }
  for (const std::string& chapter : manuscript.course.chapters) {
    divisions.push_back({chapter, true, {chapter + "/index"}});
    std::vector<std::string>& names = divisions.back().pages;
    for (const Page& page : pages) {
      if (page.name.starts_with(chapter + "/") && page.name != names.front()) {
        names.push_back(page.name);
      }
    }
  }
  for (const Page& page : pages) {
    const bool is_appendix = fs::path(page.source).parent_path() == "chapters";
    if (is_appendix && page.name != "index") divisions.push_back({page.name, false, {page.name}});
  }
  return divisions;
}

const Run* run_to_show(const Manuscript& manuscript, const std::string& machine) {
  for (const LessonName& lesson : manuscript.course.lessons) {
    for (const Run* run : choices_of(manuscript.subjects.at(lesson.id))) {
      if (machine.empty() || run->record.machine.id == machine) return run;
    }
  }
  return nullptr;
}

std::string bind_articles(const Binding& binding, Medium medium, const std::string& articles) {
  const Run* run = binding.run;
  const std::string results =
      in_words(run == nullptr ? messages::Message(phrase::no_results_recorded)
                              : messages::Message(phrase::results_mostly_from,
                                                  {{"machine", machine_label(*run)}}));
  const Html credits = binding.credits.empty() ? Html() : tag("p", "wb-results", binding.credits);
  const std::vector<std::string> files = files_for(medium);
  return fmt::format(
      fmt::runtime(document_form), fmt::arg("language", binding.imprint.language),
      fmt::arg("title", markup_of(tag("title", "", binding.title))),
      fmt::arg("styles", binding.imprint.styles), fmt::arg("head", elements_for(files, ".css")),
      fmt::arg("logo", binding.imprint.logo.markup),
      fmt::arg("course", markup_of(tag("h1", "", binding.title))),
      fmt::arg("author", binding.imprint.author),
      fmt::arg("results", markup_of(tag("p", "wb-results", results) + credits)),
      fmt::arg("contents", markup_of(tag("h2", "", in_words(phrase::toc_contents)))),
      fmt::arg("machine", run == nullptr ? "" : key_of(*run)), fmt::arg("articles", articles),
      fmt::arg("scripts", elements_for(files, ".js")));
}

}  // namespace workbook
