// The programming guide builds an atomic operation from a plain read and an atomicCAS. That read
// races with other threads' atomics, and harmlessly: the atomicCAS checks it before relying on it.
#pragma once

#include <set>

#include "simulator/compiler/analysis/facts.hpp"

namespace wbsim {

/// The reads whose value an atomicCAS on the same address expects, or which decide whether to try
/// it. A read within a library function is represented by the call, where it would be reported.
std::set<const ir::Instruction*> find_guesses(const ModuleFacts& all);

}  // namespace wbsim
