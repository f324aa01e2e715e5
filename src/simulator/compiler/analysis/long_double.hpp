// `long double` is the one type that clang lays out differently on the two sides. On the device it
// is a double, as with nvcc, so it moves whatever lies behind it. Clang can be told to give it the
// host's size, but then refuses to compute with it. So that is done only where the host can tell.
#pragma once

#include "simulator/compiler/analysis/facts.hpp"

namespace wbsim {

/// Whether a kernel's parameter or a device variable holds, or leads to, a long double that has
/// been narrowed to a double.
bool shares_narrow_long_double(const ModuleFacts& all);

}  // namespace wbsim
