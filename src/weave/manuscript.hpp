// Weaving is a function of this value. It reads no file and runs nothing, so whatever a page shows
// of a run was in a record, and a whole site can be woven in a test.
#pragma once

#include <string>
#include <vector>

#include "weave/download.hpp"
#include "weave/exercise_page.hpp"
#include "weave/prose_weaver.hpp"

namespace workbook {

/// A .md file in chapters/ or in a chapter's folder.
struct MarkdownPage {
  std::string chapter;  ///< Empty for one directly in chapters/.
  std::string stem;
  std::vector<Line> prose;

  std::string name() const { return fs::path(chapter) / stem; }
  std::string path() const { return "chapters/" + name() + ".md"; }
};

struct Manuscript {
  Course course;
  Subjects subjects{};  ///< Every lesson, with runs whose records hold their pictures' bytes.
  std::vector<MarkdownPage> pages{};  ///< In reading order.
  Diagrams diagrams{};
  std::vector<ShownExercise> exercises{};
  std::vector<Machine> machines{};  ///< Those that have records.
  LibraryHeaders library{};

  bool browser = false;  ///< Whether the site will have the compiler, so that pages can run code.
  std::vector<PlaygroundExample> playground_examples{};

  std::string language{};       ///< The code of the catalogue in use; empty for English.
  bool is_translation = false;  ///< Its pages then lie in a folder of that name.
  std::string credits{};        ///< Who or what translated it.
};

}  // namespace workbook
