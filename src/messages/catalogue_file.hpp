// The simulator's compiler and a simulated program are processes of their own, which know neither
// the course nor PO files. Whoever starts them writes the catalogue to a file, and names that in
// their environment. They never look at the locale, so nothing that is recorded can depend on it.
#pragma once

#include <string>
#include <string_view>

#include "messages/catalogue.hpp"

namespace messages {

inline constexpr const char* catalogue_variable = "WORKBOOK_SIM_PHRASES";

/// Each id and then its text, with a NUL after both.
std::string pack_catalogue(const Catalogue& catalogue);
Catalogue unpack_catalogue(std::string_view bytes);

/// From the file that the variable names. Without one it is empty, which means English.
Catalogue inherited_catalogue();

}  // namespace messages
