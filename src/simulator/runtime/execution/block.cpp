#include "runtime/execution/block.hpp"

#include <cstring>

#include "runtime/execution/launch.hpp"

namespace wbsim {
namespace {

/// Shared memory is zero when a launch starts, and then holds what the seat's last block left.
void prepare_shared(Region& copy, const Launch& launch) {
  if (copy.space == Space::dynamic_shared) {
    copy.bytes = launch.shape.shared_bytes;
    copy.name = launch.kernel.dynamic_shared_name;
  }
  if (copy.data == nullptr) copy.give_storage();
  if (copy.generation < launch.first_block) std::memset(copy.data, 0, copy.bytes);
}

}  // namespace

void Block::begin(Launch& owner) {
  launch = &owner;
  index = coordinates(owner.started_blocks, owner.shape.grid);
  serial = owner.first_block + owner.started_blocks++;
  size = owner.thread_indices.size();
  started = exited = at_barrier = barrier_votes = clock = barrier_clock = 0;
  threads.resize(size);
  requests.resize(size);
  for (unsigned first = 0; first < size; first += warp_size) {
    const unsigned lanes = size - first;
    warps[first / warp_size] = {.exited = lanes < warp_size ? ~0U << lanes : 0};
  }
  effort = {};
  if (shares_knowledge) fenced = {};
  shares_knowledge = false;
}

Region& Block::use(Region& region) {
  Region& used = region.is_shared() ? shared[region.shared_index] : region;
  const std::uint32_t generation = region.is_shared() ? serial : launch->first_block;
  if (used.generation == generation || region.data == nullptr) return used;

  if (region.is_shared()) prepare_shared(used, *launch);
  used.horizon = region.is_shared() ? serial : launch->first_concurrent_block;
  launch->tell(&Listener::on_first_use, used);
  used.generation = generation;
  return used;
}

}  // namespace wbsim
