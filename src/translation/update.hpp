// What gettext's msgmerge does. A translator's work is never thrown away: it is offered again for a
// text that has changed a little, and otherwise kept at the file's end.
#pragma once

#include <string>

#include "translation/translator.hpp"

namespace workbook {

/// The file with an entry for just what was `wanted`, in that order.
PoFile updated(const PoFile& file, const std::vector<Wanted>& wanted, const std::string& language);

/// The file with no trace of any other text. For a copy that must not give away a solution.
PoFile narrowed(const PoFile& file, const std::vector<Wanted>& wanted);

}  // namespace workbook
