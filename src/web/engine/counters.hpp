#pragma once

#include <string>

#include "web/engine/response.hpp"

namespace workbook::web {

/// A table with a row for each line on which the simulator counted something, and a column for each
/// thing that it counted. `text` is that of `file`, the reader's own.
void add_counters(const std::string& report, const std::string& file, const std::string& text,
                  Response& response);

}  // namespace workbook::web
