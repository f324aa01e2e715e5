// Gathers the site's pages into documents: one for each chapter, which is printed or shown as
// slides. What fits on a sheet or a slide only a browser can tell, so docs/site/formats/ does that.
#pragma once

#include <string>
#include <vector>

#include "weave/manuscript.hpp"
#include "weave/site_markup.hpp"

namespace workbook {

/// A chapter, or a page that stands outside the chapters.
struct Division {
  std::string name;
  bool is_chapter;
  std::vector<std::string> pages;  ///< In reading order.
};

/// In the book's order. Only the author's own pages count, so the playground is in none.
std::vector<Division> divisions_of(const Manuscript& manuscript, const std::vector<Page>& pages);

/// The run whose machine's results are shown: one of the machine with this id, or for an empty id
/// the one that the site opens with. Null if there is none.
const Run* run_to_show(const Manuscript& manuscript, const std::string& machine);

struct Binding {
  std::string title;
  Imprint imprint;
  const Run* run;         ///< May be null.
  std::string credits{};  ///< Of a translation.
};

enum class Medium { paper, slides };

/// A whole HTML document, with the words of the title page and the contents in templates.
std::string bind_articles(const Binding& binding, Medium medium, const std::string& articles);

}  // namespace workbook
