// A finding names the array or pointer as the source does. Only debug information knows that: what
// clang calls a value in its IR is numbered, shortened or left out as it sees fit.
#pragma once

#include <string>

#include "simulator/compiler/analysis/facts.hpp"

namespace wbsim {

/// The local variable that is the origin's base, or else the variable or member that held the
/// pointer. Empty if it has no name, as an element of an array of pointers has none.
std::string name_of(const FunctionFacts& facts, const Origin& origin);

}  // namespace wbsim
