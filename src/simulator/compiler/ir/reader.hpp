// Device code decides what the simulator reports, so all of it is read, and nothing is guessed.
#pragma once

#include <string_view>

#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

/// Reads what clang prints for device code, before or after optimisation. Hints for the linker
/// (comdats, visibility, `unnamed_addr`) are dropped. Throws CompileError at anything unknown,
/// naming the line of the source that it came from.
Module read_module(std::string_view text);

}  // namespace wbsim::ir
