// Device code never touches memory itself: it asks here, and gets the real location or, for an
// access that is not allowed, a harmless one. This is the simulator's hottest path.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/execution/access.hpp"

namespace wbsim {

/// Checks an atomic operation. Nothing if it may not happen.
std::optional<MemoryAccess> begin_atomic(const void* address, std::uint64_t bytes, Use use);

}  // namespace wbsim
