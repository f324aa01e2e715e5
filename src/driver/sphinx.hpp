// The other half is src/sphinx/workbook_sphinx/warnings_file.py, which hands over each warning as
// data. Nothing here reads Sphinx's sentences.
#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace workbook {

struct SphinxJob {
  fs::path settings;  ///< The JSON that docs/site/conf.py reads.
  fs::path source;
  fs::path cache;
  fs::path html;
  bool write_all;  ///< Even the files that Sphinx believes to be current.
};

struct SphinxWarning {
  std::string page;  ///< Its name in the site; empty if the warning is about no page.
  Place place;       ///< As Sphinx has it: for a page, in its woven Markdown.
  std::string text;
  bool defined_twice;  ///< Whether it is about a name that has two definitions.
};

struct SphinxResult {
  bool succeeded;
  std::vector<SphinxWarning> warnings;
};

/// Anything else that Sphinx says, such as a traceback, goes to stderr.
SphinxResult run_sphinx(const SphinxJob& job);

}  // namespace workbook
