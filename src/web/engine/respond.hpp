// All that a page decides is decided behind this one function, by the code that the terminal uses.
// src/web/protocol.js describes the requests and the responses.
#pragma once

#include <string>
#include <string_view>

#include "web/engine/computer.hpp"

namespace workbook::web {

/// JSON to JSON. It keeps nothing, and lets through only what `computer` throws in order to wait.
std::string respond(std::string_view request, Computer& computer);

}  // namespace workbook::web
