#include "weave/weave.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "literate/declarations.hpp"
#include "record/published_wording.hpp"
#include "support/hash.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "weave/hardware.hpp"
#include "weave/prose_weaver.hpp"
#include "weave/sentence.hpp"
#include "weave/view_downloads.hpp"
#include "weave/views.hpp"

namespace workbook {
namespace {

constexpr const char* reference_page = "lesson-library";

/// "04-execution-model" gives "Execution model", as Markdown.
std::string title_from_name(const std::string& name) {
  const std::size_t dash = name.find_first_of("-_ ");
  const std::string words = is_digit(name[0]) ? name.substr(std::min(dash, name.size())) : name;
  std::string title = join(split(words, "-_ *`<>{}"), " ");
  if (!title.empty() && title[0] >= 'a' && title[0] <= 'z')
    title[0] = static_cast<char>(title[0] - 'a' + 'A');
  return title.empty() ? "Untitled" : as_markdown(title);
}

std::string toctree(const std::vector<std::string>& names, const messages::Message& caption,
                    const std::string& options = ":maxdepth: 1") {
  std::string text =
      "```{toctree}\n" + options + "\n:caption: " + as_one_line(in_words(caption)) + "\n\n";
  for (const std::string& name : names) text += "/" + name + '\n';
  return names.empty() ? "" : text + "```";
}

/// The title and `opening` are known only once the rest has been woven.
void add_head(Page& page, const std::string& label, const Html& opening) {
  std::vector<Line> body = std::move(page.lines);
  page.lines.clear();
  page.add_lines(label + "# " + page.title);
  page.add_view(opening);
  page.lines.insert(page.lines.end(), body.begin(), body.end());
}

class Weaver {
 public:
  explicit Weaver(const Manuscript& manuscript)
      : manuscript_(manuscript), course_(manuscript.course), subjects_(manuscript.subjects) {}

  Woven run() {
    const std::string practice = manuscript_.browser ? add_run_pages() : "";
    // The lessons are most of the work, and no lesson's page depends on another's.
    std::vector<Woven> lessons(course_.lessons.size());
    for_each_in_parallel(lessons.size(), 0, [&](std::size_t i) {
      lessons[i] = weave_lesson(subjects_.at(course_.lessons[i].id));
    });
    std::vector<std::string> chapters;
    for (const std::string& chapter : course_.chapters) {
      std::vector<std::string> names;
      for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (course_.lessons[i].chapter == chapter) names.push_back(add(std::move(lessons[i])));
      }
      for (const std::string& name : add_side_pages(chapter)) names.push_back(name);
      const std::string contents = toctree(names, phrase::toc_lessons) + "\n\n" +
                                   toctree(add_exercises(chapter), phrase::toc_exercises);
      chapters.push_back(add_markdown(index_of(chapter), title_from_name(chapter), contents));
    }
    std::vector<std::string> appendices = add_side_pages("");
    if (std::optional<Page> hardware = weave_hardware(course_, subjects_, manuscript_.machines)) {
      appendices.push_back(hardware->name);
      woven_.pages.push_back(std::move(*hardware));
    }
    appendices.push_back(add_reference());
    add_markdown(index_of(""), as_markdown(course_.title),
                 practice + toctree(chapters, phrase::toc_chapters, ":maxdepth: 2\n:titlesonly:") +
                     "\n\n" + toctree(appendices, phrase::toc_reference));
    return std::move(woven_);
  }

 private:
  /// A page of the course's own keeps its name, and ours takes another.
  std::string free_name(std::string name) const {
    const auto has_it = [&](const MarkdownPage& page) {
      return page.chapter.empty() && lower_case(page.stem) == name;
    };
    while (std::ranges::any_of(manuscript_.pages, has_it)) name += "-in-browser";
    return name;
  }

  /// Adds what runs code and belongs to no one lesson. Returns the front page's list of it.
  std::string add_run_pages() {
    std::vector<Exercise> exercises;
    for (const ShownExercise& shown : manuscript_.exercises) exercises.push_back(shown.exercise);
    if (!manuscript_.is_translation) add_run_files(course_.flags, exercises, woven_.run_files);
    if (!manuscript_.language.empty())
      add_wording(manuscript_.language, exercises, woven_.run_files);
    run_pages_ = {free_name("playground"), exercises.empty() ? "" : free_name("progress"),
                  manuscript_.is_translation};
    invitation_ = view_invitation(*run_pages_, exercises.empty() ? nullptr : &exercises.front());
    std::vector<std::string> names{run_pages_->playground};
    woven_.pages.push_back(weave_playground(*run_pages_, manuscript_.playground_examples));
    if (!exercises.empty()) {
      names.push_back(run_pages_->progress);
      woven_.pages.push_back(weave_progress(*run_pages_));
    }
    return toctree(names, phrase::toc_in_browser) + "\n\n";
  }

  /// A folder that has no index.md gets an empty one.
  MarkdownPage index_of(const std::string& chapter) const {
    for (const MarkdownPage& page : manuscript_.pages) {
      if (page.chapter == chapter && page.stem == "index") return page;
    }
    return {chapter, "index", {}};
  }

  /// Returns the page's name. `default_title` and `ending` are Markdown.
  std::string add_markdown(const MarkdownPage& markdown, const std::string& default_title,
                           const std::string& ending) {
    std::string name = markdown.name();
    Page page{name, markdown.path()};
    ProseWeaver weaver(page, subjects_, manuscript_.diagrams, nullptr, woven_.mistakes);
    weaver.add(markdown.prose);
    page.add_lines(ending);
    if (page.title.empty()) page.title = default_title;
    add_head(page, "",
             selector(weaver.choices()) +
                 (name == "index" ? edition_note(manuscript_.credits) + invitation_ : Html()));
    woven_.pages.push_back(std::move(page));
    return name;
  }

  std::vector<std::string> add_side_pages(const std::string& chapter) {
    std::vector<std::string> names;
    for (const MarkdownPage& page : manuscript_.pages) {
      if (page.chapter != chapter || page.stem == "index") continue;
      names.push_back(add_markdown(page, title_from_name(page.stem), ""));
    }
    return names;
  }

  std::vector<std::string> add_exercises(const std::string& chapter) {
    std::vector<std::string> names;
    for (const ShownExercise& shown : manuscript_.exercises) {
      if (shown.exercise.name.chapter != chapter) continue;
      woven_.pages.push_back(
          weave_exercise(shown, subjects_, manuscript_.diagrams, run_pages_, woven_.mistakes));
      names.push_back(woven_.pages.back().name);
    }
    return names;
  }

  /// What only a translation says.
  Html edition_note(const std::string& text) const {
    const bool is_said = manuscript_.is_translation && !text.empty();
    return is_said ? tag("p", "wb-note wb-edition-note", text) : Html();
  }

  static void add_further_sources(Page& page, const Lesson& lesson) {
    for (const std::string& path : lesson.linked_sources) {
      page.add_lines("## " + as_markdown(fs::path(path).lexically_relative(
                                 fs::path(page.source).parent_path())));
      page.add_view(Html::code(lesson.find_source(path)->text, 1));
    }
  }

  /// What the page's code does not show of how the program was started.
  static Html view_start(const Lesson& lesson) {
    if (lesson.options.arguments.empty() && lesson.options.input.empty()) return {};
    return tag(
        "p", "wb-note",
        sentence(phrase::lesson_runs_as, {{"command", tag("code", "", command_to_run(lesson))}}));
  }

  static void add_headers(Page& page, const Lesson& lesson) {
    if (lesson.sources.size() > 1 + lesson.linked_sources.size())
      page.add_lines(heading(2, phrase::heading_headers));
    for (const Source& header : std::span(lesson.sources).subspan(1)) {
      if (std::ranges::count(lesson.linked_sources, header.path) > 0) continue;
      page.add_view(folded_code(fs::path(header.path).filename(), header.text, 1));
    }
  }

  void add_kernels(Page& page, const Lesson& lesson) const {
    std::string kernels;
    std::string types;
    for (const Source& source : lesson.sources) {
      kernels += device_declarations(source, lesson.options.trials);
      types += type_declarations(source, lesson.options.trials);
    }
    page.declarations = types + kernels;
    if (page.declarations.empty()) return;
    page.add_lines(heading(2, types.empty()     ? phrase::heading_kernels
                              : kernels.empty() ? phrase::heading_types
                                                : phrase::heading_kernels_and_types));
    page.add_view(edition_note(in_words(phrase::comments_untranslated)));
    page.add_lines(
        fmt::format("```{{eval-rst}}\n.. doxygenfile:: kernels.cuh\n   :project: {}\n```\n\n% {}",
                    project_of(page.name), hash_of(page.declarations)));
  }

  /// Returns the name of its one page.
  std::string add(Woven part) {
    woven_.mistakes.insert(woven_.mistakes.end(), part.mistakes.begin(), part.mistakes.end());
    woven_.run_files.merge(part.run_files);
    return woven_.pages.emplace_back(std::move(part.pages.front())).name;
  }

  Woven weave_lesson(const Subject& subject) const {
    Woven woven;
    const Lesson& lesson = *subject.lesson;
    Page page{lesson.name.page(), lesson.name.path()};
    ProseWeaver weaver(page, subjects_, manuscript_.diagrams, &subject, woven.mistakes);
    for (const Cell& cell : lesson.cells) {
      weaver.add(cell.prose);
      if (cell.code.empty()) continue;
      page.add_view(cell.key == "fold" ? folded_code(cell.value, cell.code, cell.code_line)
                                       : Html::code(cell.code, cell.code_line),
                    cell.code_line);
    }
    add_further_sources(page, lesson);
    Html rest;
    for (const Run* run : weaver.choices()) {
      if (!run->current && weaver.choices()[0]->current) continue;
      for (const Output& output : run->record.outputs) {
        if (weaver.has_placed(output.name)) continue;
        const Html view = weaver.own_output(output.name);
        rest +=
            output.name == "ptxas" ? folded(in_words(phrase::compilers_full_report), view) : view;
      }
    }
    if (!rest.empty())
      page.add_lines(heading(
          2, lesson.cells.size() > 1 ? phrase::heading_other_output : phrase::heading_output));
    page.add_view(rest);
    page.add_view(tag("span", "wb-lesson-end", {}));  // The PDF and the slides stop here.
    if (run_pages_) add_lesson_panel(page, lesson, *run_pages_);
    if (run_pages_ && !manuscript_.is_translation && why_not_in_a_page(lesson).empty()) {
      add_run_files(course_.flags, lesson, woven.run_files);
    }
    add_headers(page, lesson);
    add_kernels(page, lesson);
    page.add_lines(heading(2, phrase::heading_about_run));
    page.add_view(variants(
                      "div", weaver.choices(), [](const Run& run) { return &run; }, view_details) +
                  view_downloads(page, lesson, manuscript_));

    page.title = lesson.name.id + " " +
                 (page.title.empty() ? title_from_name(lesson.name.stem) : page.title);
    add_head(page, "(lesson-" + lesson.name.id + ")=\n",
             selector(weaver.choices()) + view_warnings(subject) + view_start(lesson));
    woven.pages.push_back(std::move(page));
    return woven;
  }

  std::string add_reference() {
    Page page{reference_page, "src/lesson/wb", in_words(phrase::library_title)};
    page.add_lines(heading(1, phrase::library_title) + "\n\n" +
                   in_words(phrase::library_introduction));
    page.add_view(edition_note(in_words(phrase::comments_untranslated)));
    for (const auto& [name, source] : manuscript_.library) {
      const fs::path header = name;
      if (header.parent_path() != "wb" || header.stem() == "lesson") continue;
      page.add_lines(fmt::format(
          "## wb/{0}\n\n```{{eval-rst}}\n.. doxygenfile:: {0}\n   :project: library\n```\n\n% {1}",
          header.filename().string(), hash_of(source.text)));
    }
    woven_.pages.push_back(std::move(page));
    return reference_page;
  }

  const Manuscript& manuscript_;
  const Course& course_;
  const Subjects& subjects_;
  std::optional<RunPages> run_pages_;  ///< Set if pages can run code.
  Html invitation_;
  Woven woven_;
};

}  // namespace

std::string project_of(const std::string& page_name) {
  return "lesson_" + hash_of(page_name).substr(0, 10);
}

Woven weave(const Manuscript& manuscript) {
  return Weaver(manuscript).run();
}

}  // namespace workbook
