#pragma once

#include "weave/manuscript.hpp"

namespace workbook {

/// Attaches the lesson's download, data, notebook and own file to the page, and says how to use them.
Html view_downloads(Page& page, const Lesson& lesson, const Manuscript& manuscript);

}  // namespace workbook
