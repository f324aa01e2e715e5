#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"
#include "support/files.hpp"

namespace workbook {

/// Reads the bytes of the pictures among `outputs`, and adds every other picture file that was
/// written in `folder` after `start`, as PNG. Returns what was wrong with any of them.
std::vector<std::string> collect_pictures(const fs::path& folder, fs::file_time_type start,
                                          const fs::path& png_converter,
                                          NamedList<Output>& outputs);

}  // namespace workbook
