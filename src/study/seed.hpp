#pragma once

#include <random>

#include "judge/runner.hpp"

namespace workbook {

/// A random seed that is short enough to type again.
inline Seed fresh_seed() {
  return std::random_device()() % 1'000'000;
}

}  // namespace workbook
