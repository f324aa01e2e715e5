// Sphinx is incremental, but forgets its warnings, keeps deleted pages and leaves sidebars behind.
// This makes an incremental site say what a clean one would.
#pragma once

#include <string>
#include <vector>

#include "support/json.hpp"
#include "weave/page.hpp"

namespace workbook {

/// One edition of the site. A translation's folders lie within the original's.
struct SiteFolder {
  fs::path course;
  std::string edition;                      ///< Its folder's name; empty for the original.
  std::vector<std::string> other_editions;  ///< Folders in it that are not its own.
  std::vector<Page> pages;
  Json settings;  ///< For docs/site/conf.py.
  std::string words_script;
  std::string edit_prefix;
};

/// Runs Doxygen on whatever has changed, for all editions.
void document_code(const fs::path& course, const std::vector<Page>& pages);

/// Runs Sphinx if need be, reporting its warnings on stderr. Editions may be written side by side.
Exit write_site_folder(const SiteFolder& site);

}  // namespace workbook
