#pragma once

#include <string>

#include "web/engine/response.hpp"

namespace workbook::web {

/// A table with a row for each line on which the simulator counted something, and a column for each
/// thing that it counted. A line of `file` goes by its number alone.
void add_counters(const std::string& report, const std::string& file, Response& response);

}  // namespace workbook::web
