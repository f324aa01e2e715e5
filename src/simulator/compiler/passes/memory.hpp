// Routes loads, stores and copies through the runtime. This happens before any optimisation, so the
// checks see every access that the source makes, at its own line.
#pragma once

#include "simulator/compiler/passes/sites.hpp"

namespace wbsim {

void hook_memory(const FunctionFacts& facts, Sites& sites, ir::Edits& edits);

}  // namespace wbsim
