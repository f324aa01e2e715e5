// A copy of chapters takes their PO files along. Those must change as the chapters did: an abridged
// passage is another passage, and a solution's explanation would give the solution away.
#pragma once

#include <map>
#include <string>

#include "classroom/abridge.hpp"
#include "literate/course.hpp"

namespace workbook {

/// The PO files in `language` for the `copied` files of `course`. Both are bytes, by path from the
/// course's folder. They hold the translations in use, and no comments, drafts or old entries.
std::map<std::string, std::string> copy_translations(
    const Course& course, const std::string& language,
    const std::map<std::string, std::string>& copied, const LeftOut& left_out);

}  // namespace workbook
