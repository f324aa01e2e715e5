// A checker is the author's own code and seldom changes, so it is compiled once and kept under a
// hash of its text.
#pragma once

#include <string>

#include "judge/runner.hpp"
#include "runner/toolchain.hpp"

namespace workbook {

/// Runs the exercise's checker, compiling it only if it has changed. Throws if it fails.
std::string output_of_checker(const Toolchain& toolchain, const Exercise& exercise, Seed seed);

}  // namespace workbook
