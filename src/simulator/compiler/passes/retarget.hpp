// Takes the GPU out of a module, which leaves IR that the back end of any target accepts as long as
// its pointers are as wide.
#pragma once

#include "simulator/compiler/ir/module.hpp"

namespace wbsim {

/// Makes every pointer generic, and drops the casts between spaces. A variable still tells the space
/// that it was declared in.
void merge_address_spaces(ir::Module& module);

/// Drops the target, its conventions and attributes, and all metadata. Every function becomes
/// internal, so that none clashes with the host's version of itself.
void forget_target(ir::Module& module);

}  // namespace wbsim
