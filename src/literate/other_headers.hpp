// Besides a lesson's own headers, a compile reads those that flags, absolute paths and macros lead
// it to. `status` must notice a change to them on a computer that has no compiler, so they are found
// from the text alone: conditions are ignored, and every file that an include could mean counts.
#pragma once

#include <string>
#include <vector>

#include "literate/lesson.hpp"

namespace workbook {

/// The headers that are neither among the lesson's sources nor among its data. Throws at an include
/// whose file cannot be told without running the preprocessor.
std::vector<OtherHeader> find_other_headers(const Lesson& lesson,
                                            const std::vector<std::string>& flags,
                                            const ReadFile& read);

/// Whether the source includes a file in some way that `includes_of` does not list.
bool includes_indirectly(const Source& source);

}  // namespace workbook
