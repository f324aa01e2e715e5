// Streams and events. A handle is a number that is never reused, so a stale one is recognised.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "cuda_runtime_api.h"
#include "runtime/execution/stream_order.hpp"

namespace wbsim {

struct Event {
  bool timed = true;
  std::optional<std::uint64_t> recorded_at;  ///< In steps.
  Progress progress;
};

struct Handles {
  std::map<cudaStream_t, unsigned> stream_flags{
      {nullptr, 0}, {cudaStreamLegacy, 0}, {cudaStreamPerThread, 0}};
  std::map<cudaEvent_t, Event> events;
  std::uintptr_t last = 0x1000;
};

}  // namespace wbsim
