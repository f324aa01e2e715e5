// A GPU adds an index to a pointer in 64 bits. With pointers of 32, `row[threadIdx.x - 1]` would
// wrap round to the element before the row, and a real mistake would pass for correct.
#pragma once

#include "simulator/compiler/ir/module.hpp"

namespace wbsim {

/// Computes each step in 64 bits, and has the runtime take those that go
/// too far. It must come before freeze_layout, which forgets which indices are unsigned.
void widen_steps(ir::Module& module);

}  // namespace wbsim
