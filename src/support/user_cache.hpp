// An installed tree may be read-only, so what it makes for itself is kept elsewhere.
#pragma once

#include <cstdlib>

#include "support/files.hpp"

namespace workbook {

/// The launcher puts Python's packages in the same folder.
inline fs::path user_cache() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return fs::path(cache) / "cuda-workbook";
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : "") / ".cache/cuda-workbook";
}

}  // namespace workbook
