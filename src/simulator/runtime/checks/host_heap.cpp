#include "runtime/checks/host_heap.hpp"

#include "runtime/platform/pages.hpp"

namespace wbsim {

void HostHeapCheck::on_allocated(void* block, std::size_t bytes) {
  const std::lock_guard guard(lock_);
  if (block != nullptr) blocks_[address_of(block)] = {bytes, platform::usable_bytes(block)};
}

void HostHeapCheck::on_freed(const void* block) {
  const std::lock_guard guard(lock_);
  blocks_.erase(address_of(block));
}

bool HostHeapCheck::permits_copy(const void* pointer, std::size_t bytes, const Message& side) {
  const std::lock_guard guard(lock_);
  auto next = blocks_.upper_bound(address_of(pointer));
  if (next == blocks_.begin()) return true;
  const auto [start, size] = *--next;
  const std::uint64_t offset = address_of(pointer) - start;
  if (offset >= size.wanted || bytes <= size.wanted - offset) return true;
  // A library may have resized the block, as getline does.
  if (platform::usable_bytes(reinterpret_cast<void*>(start)) != size.usable) return true;
  reporter_.report(
      {FindingKind::out_of_bounds,
       host_place(),
       {phrase::copy_overruns_host,
        {{"side", side}, {"capacity", size.wanted}, {"bytes", bytes}, {"offset", offset}}},
       phrase::check_copy_size});
  return false;
}

}  // namespace wbsim
