// A wild index can take a GPU's pointer further than 32 bits reach. Where pointers are that narrow,
// such a step (compiler/passes/far_steps.hpp) gets a stand-in, and this remembers where it really
// went. So the finding names the same element as with wide pointers.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/memory/region.hpp"

namespace wbsim {

class FarPointers {
 public:
  std::uint64_t full_address(const void* pointer) const {
    const std::uint64_t address = address_of(pointer);
    if (has_wide_pointers || address < web_far_begin) return address;
    const std::uint64_t index = (address - web_far_begin) / spacing;
    if (index < targets_.size()) return targets_[index] + (address - stand_in(index));
    return address - (std::uint64_t{1} << 32);  // A short step back from a low address.
  }

  /// Only the latest are remembered. An older one is still out of bounds, but by a wrong amount.
  void* step(const void* pointer, std::int64_t bytes) {
    const std::uint64_t target = full_address(pointer) + bytes;
    if (target < web_far_begin) return reinterpret_cast<void*>(target);
    latest_ = (latest_ + 1) % targets_.size();
    targets_[latest_] = target;
    return reinterpret_cast<void*>(stand_in(latest_));
  }

 private:
  /// Leaves room for short steps from a stand-in.
  static constexpr std::uint64_t spacing = 1 << 18;
  static constexpr std::uint64_t stand_in(std::uint64_t index) {
    return web_far_begin + index * spacing + spacing / 2;
  }

  std::array<std::uint64_t, longest_near_step / spacing> targets_{};
  std::size_t latest_ = 0;
};

}  // namespace wbsim
