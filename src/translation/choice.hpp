// Which language a person at a terminal gets. The locale's name is all that is read, so it need not
// be installed.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "support/files.hpp"

namespace workbook {

/// English, and each language into which the course at `root` or the workbook in `project` is
/// translated.
std::set<std::string> languages_on_offer(const fs::path& root, const fs::path& project);

/// The one that serves for a code or locale: zh for zh_TW, unless there is zh-tw. Throws if none does.
std::string language_named(const std::string& name, const std::set<std::string>& offered);

/// By gettext's rules. `variable` gives the environment's, or nothing for one that is not set.
/// Empty if nothing on offer is wanted.
std::string language_of_locale(const std::function<std::string(const char*)>& variable,
                               const std::set<std::string>& offered);

}  // namespace workbook
