// Sphinx trusts dates, and believes that what it once wrote is still there. An inventory of the
// content that it left behind lets the next build tell whether that is so.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace workbook {

/// Notes a hash of each of the `files` in `html` that is Sphinx's.
void take_inventory(const fs::path& html, const std::vector<fs::path>& files,
                    const fs::path& inventory);

/// Removes those that are no longer as noted. True if any was changed, missing or unknown.
/// A file that Sphinx would never write, such as a host's CNAME, is left alone.
bool remove_altered_files(const fs::path& html, const std::vector<fs::path>& files,
                          const fs::path& inventory);

}  // namespace workbook
