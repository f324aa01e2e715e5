// A page gets an exercise's checker compiled, so that it need not compile two programs for a verdict,
// and the site holds no source of the reference. Compiling is slow and linking is not, so a new kit
// only links the checkers again.
#pragma once

#include <string>

#include "driver/kit.hpp"
#include "exercise/exercise.hpp"

namespace workbook {

/// The gzipped WebAssembly module. Throws, with the compiler's words, if it does not build. Several
/// threads and processes may call this at once.
std::string checker_for_pages(const Kit& kit, const Exercise& exercise);

}  // namespace workbook
