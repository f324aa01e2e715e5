#pragma once

#include <string>
#include <vector>

#include "record/run_files.hpp"
#include "weave/manuscript.hpp"
#include "weave/page.hpp"

namespace workbook {

struct Woven {
  std::vector<Page> pages;
  std::vector<std::string> mistakes;  ///< In the prose, each naming its file and line.
  RunFiles run_files;                 ///< None unless pages can run code.
};

/// All of a course's pages.
Woven weave(const Manuscript& manuscript);

/// The Breathe project of the page with this name.
std::string project_of(const std::string& page_name);

}  // namespace workbook
