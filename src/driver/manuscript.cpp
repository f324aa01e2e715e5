#include "driver/manuscript.hpp"

#include "driver/installation.hpp"
#include "literate/links.hpp"
#include "record/store.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// `chapter` is empty for the pages directly in chapters/.
void add_markdown_pages(const Course& course, const std::string& chapter,
                        std::vector<MarkdownPage>& pages) {
  for (const fs::path& file : list_folder(course.root / "chapters" / chapter)) {
    if (file.extension() != ".md" || !fs::is_regular_file(file)) continue;
    const std::string path = file.lexically_relative(course.root);
    pages.push_back({chapter, file.stem(), prose_in(path, source_text(path, read_file(file)))[0]});
  }
}

Diagrams load_diagrams(const Course& course) {
  Diagrams diagrams;
  for (const fs::path& file : list_files_below(course.root / "chapters")) {
    if (file.extension() == ".diagram")
      diagrams.files[file.lexically_relative(course.root)] = read_file(file);
  }
  return diagrams;
}

/// Its first line is a comment, which gives its title.
PlaygroundExample load_playground_example(const fs::path& file) {
  const std::string code = source_text(file, read_file(file));
  return {std::string(trim(replace_all(code.substr(0, code.find('\n')), "//", ""))), code};
}

LibraryHeaders load_library_headers(const fs::path& folder) {
  LibraryHeaders headers;
  for (const fs::path& file : list_files_below(folder / "wb")) {
    const std::string name = file.lexically_relative(folder);
    if (name.ends_with(".hpp") || name.ends_with(".cuh")) {
      headers[name] = parse_source(name, read_file(file));
    }
  }
  return headers;
}

}  // namespace

Manuscript load_manuscript(const Course& course, const std::vector<Lesson>& lessons,
                           const LocalRecords* local) {
  Manuscript manuscript{.course = course, .library = load_library_headers(installation().library)};
  const std::vector<Rename> renames = find_renames(course, lessons);
  for (const Lesson& lesson : lessons) {
    std::vector<Run> runs = gather_runs(course, lesson, local, renames);
    for (Run& run : runs) run.record = with_pictures(std::move(run.record), run.folder);
    manuscript.subjects[lesson.name.id] = {&lesson, std::move(runs)};
  }
  manuscript.diagrams = load_diagrams(course);
  add_markdown_pages(course, "", manuscript.pages);
  for (const std::string& chapter : course.chapters) {
    add_markdown_pages(course, chapter, manuscript.pages);
  }
  for (const fs::path& file : list_folder(installation().project / "src/web/examples")) {
    manuscript.playground_examples.push_back(load_playground_example(file));
  }
  const fs::path figures = course.root / "figures";
  for (const StoredMachine& stored : list_machines(figures)) {
    if (auto machine = load_machine(figures, stored.id)) manuscript.machines.push_back(*machine);
  }
  return manuscript;
}

}  // namespace workbook
