// The counters need the way that each branch goes and the round that each loop is in. A loop's hook
// is also where an endless one is stopped, and where a thread that spins lets the others run.
#pragma once

#include "simulator/compiler/passes/sites.hpp"

namespace wbsim {

void hook_branches(const FunctionFacts& facts, Sites& sites, ir::Edits& edits);
void hook_loops(const FunctionFacts& facts, Sites& sites, ir::Edits& edits);

}  // namespace wbsim
