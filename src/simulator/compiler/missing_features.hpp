// Clang would only say that a name is undeclared. The user should hear which feature it belongs to,
// and that the program is not wrong but needs a GPU.
#pragma once

#include <string_view>

#include "simulator/compiler/ir/error.hpp"

namespace wbsim {

/// The feature that a header, library or identifier belongs to, if that is not simulated.
Message missing_feature(std::string_view name);

}  // namespace wbsim
