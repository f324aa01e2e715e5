// The kit is the part of a site's _run/ that no course changes: our C++ as WebAssembly, and the page's
// clang. It takes minutes to build, so all of a user's clones share each one, under a hash of its
// sources.
#pragma once

#include <string>
#include <vector>

#include "support/process.hpp"

namespace workbook {

struct Kit {
  fs::path tools;   ///< What src/setup/web.sh fetched.
  fs::path folder;  ///< Holds site/, for _run/, and lib/, for checkers.
};

/// Builds the kit if it is not there. Throws if it cannot be had, with the reason; a build that
/// failed is not tried again until its sources change or `setup` is run.
Kit find_or_build_kit();

/// A command that sees the tools, and nothing of the user's settings for other compilers.
Command with_web_tools(const fs::path& tools, std::vector<std::string> arguments);

}  // namespace workbook
