// What an edited lesson reported, as blocks. The site's charts are drawn by matplotlib when it is
// built, so here a chart becomes a table of its points, as it does for `workbook run`.
#pragma once

#include "record/record.hpp"
#include "web/engine/response.hpp"

namespace workbook::web {

/// The outputs in the order in which they came, then the values and the checks.
void add_lesson_results(const Record& record, Response& response);

}  // namespace workbook::web
