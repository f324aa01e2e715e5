// A page has no OpenCV, so it shows the formats that a browser reads, and the two that a program can
// write with nothing but fprintf: PGM and PPM.
#pragma once

#include "web/engine/computer.hpp"
#include "web/engine/response.hpp"

namespace workbook::web {

/// Shows each of the files that is named as a picture, or says why it cannot.
void add_written_pictures(const Files& files, Response& response);

}  // namespace workbook::web
