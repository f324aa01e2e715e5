#include "weave/view_downloads.hpp"

#include "support/text.hpp"
#include "weave/notebook.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

void add_item(Html& list, const Html& item) {
  list += list.empty() ? item : in_words(phrase::site_comma) + item;
}

Html offer_program(Page& page, const Lesson& lesson, const Download& download) {
  const std::string base = "chapters/" + lesson.name.chapter + "/" + lesson.name.stem;
  Html sources = page.offer(lesson.name.stem + ".cu", base + ".cu", download.text);
  for (const auto& [name, code] : download.further_sources) {
    add_item(sources, page.offer(name, base + "/" + name, code));
  }
  Html data;
  for (const DataFile& file : lesson.data) {
    add_item(data, page.offer(file.name, file.path, file.bytes));
  }
  Html text = sentence(
      lesson.other_headers.empty() ? phrase::download_whole : phrase::download_without_headers,
      {{"files", sources}, {"count", 1 + download.further_sources.size()}});
  if (!data.empty()) text = then(text, sentence(phrase::download_data, {{"files", data}}));
  return tag("p", "", then(text, in_words(phrase::download_then))) +
         tag("div", "highlight", tag("pre", "wb-wrap", download.command));
}

Html offer_own_file(Page& page, const Lesson& lesson) {
  const std::string& text = lesson.source().text;
  const Html link = page.offer(in_words(phrase::own_file_link), "own/" + lesson.name.path(), text);
  return tag(
      "p", "",
      sentence(phrase::download_own_file, {{"file", link}, {"count", split_lines(text).size()}}));
}

}  // namespace

Html view_downloads(Page& page, const Lesson& lesson, const Manuscript& manuscript) {
  const Download download = make_download(lesson, manuscript.course.flags, manuscript.library);
  return offer_program(page, lesson, download) +
         offer_notebook(page, lesson, download, manuscript.subjects) + offer_own_file(page, lesson);
}

}  // namespace workbook
