// Carries out the stages on a toolchain, and sorts out what clang said on the way.
#pragma once

#include <string>

#include "simulator/compiler/options.hpp"
#include "simulator/compiler/toolchain.hpp"

namespace wbsim {

/// The output is clang's errors and warnings, each once. Throws CompileError with those of our own.
Toolchain::Outcome build_program(const Options& options, Toolchain& toolchain);

}  // namespace wbsim
