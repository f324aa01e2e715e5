// Whether a loop counts or waits depends on what its exits test, and not on the keyword that made
// it: `while (!flag);`, `for (; !flag;);` and `again: if (!flag) goto again;` are one loop.
#pragma once

#include <set>

#include "simulator/compiler/analysis/facts.hpp"

namespace wbsim {

/// Whether every round steps something that an exit tests. Such a loop may end with no help from
/// another thread.
bool is_counted(const FunctionFacts& facts, const ir::Loop& loop);

/// The volatile reads that a loop repeats until their value lets it end, also within a function
/// that it calls to ask; and a read of the same place that supplies the first round's value.
std::set<const ir::Instruction*> find_polls(const ModuleFacts& all);

}  // namespace wbsim
