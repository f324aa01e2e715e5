// What gettext's msgmerge does. A translator's work is never thrown away: it is offered again for a
// text that has changed a little, and otherwise kept at the file's end.
#pragma once

#include <string>

#include "translation/translator.hpp"

namespace workbook {

/// The file with an entry for just what was `wanted`, in that order.
PoFile updated(const PoFile& file, const std::vector<Wanted>& wanted, const std::string& language);

/// How many of the `wanted` texts the file translates.
std::size_t count_served(const PoFile& file, const std::vector<Wanted>& wanted);

}  // namespace workbook
