// Clang laid out the device's types by the GPU's rules, and so that they agree with the host's view
// of them. A CPU's rules may differ, as for `__int128`, so its back end must not lay them out again.
#pragma once

#include "simulator/compiler/ir/module.hpp"

namespace wbsim {

/// Turns every size and offset that depends on the module's layout into a number of bytes.
/// Address arithmetic also loses `inbounds` and its kin: an index out of bounds must reach the
/// checks, and not give the optimiser licence.
void freeze_layout(ir::Module& module);

}  // namespace wbsim
