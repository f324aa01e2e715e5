#include "runtime/execution/ordering.hpp"

#include <algorithm>

#include "runtime/execution/device.hpp"
#include "runtime/execution/warps.hpp"

namespace wbsim {
namespace {

using Clocks = std::array<std::uint32_t, warp_size>;

bool hands_over(const Fenced& fenced, const Stamp& stamp, const Thread& receiver) {
  if (fenced.published == 0 || fenced.published > receiver.acquired) return false;
  const bool may_be_the_flag = !is_plain(stamp.use());  // Which is written after the fence.
  return may_be_the_flag || stamp.clock < fenced.all_before ||
         (stamp.thread < fenced.thread_before.size() &&
          stamp.clock < fenced.thread_before[stamp.thread]);
}

Clocks& lane_clocks_of(Block& block, unsigned thread) {
  if (block.lane_clocks.size() < block.size) block.lane_clocks.resize(block.size);
  LaneClocks& clocks = block.lane_clocks[thread];
  if (clocks.block != block.serial) clocks = {block.serial, {}};
  return clocks.before;
}

/// Threads that meet learn what any of them knew. `for_each` visits their indices.
template <class ForEach>
void pool_knowledge(Block& block, ForEach for_each) {
  if (!block.shares_knowledge) return;
  std::uint64_t acquired = 0;
  FenceScope fenced = FenceScope::none;
  for_each([&](unsigned i) {
    acquired = std::max(acquired, block.threads[i].acquired);
    fenced = std::max(fenced, block.threads[i].fenced);
  });
  for_each([&](unsigned i) {
    block.threads[i].acquired = acquired;
    block.threads[i].fenced = fenced;
  });
}

/// A fence covers the thread's own accesses, and those that it has waited for.
void cover_known_accesses(Fenced& fenced, const Thread& thread) {
  const auto cover = [&](unsigned index, std::uint32_t clock) {
    if (fenced.thread_before.size() <= index) fenced.thread_before.resize(index + 1);
    fenced.thread_before[index] = std::max(fenced.thread_before[index], clock);
  };
  fenced.all_before = thread.block->barrier_clock;
  cover(thread.index, thread.block->clock);
  const Clocks& clocks = lane_clocks_of(*thread.block, thread.index);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    if (clocks[lane] > fenced.all_before) cover(thread.first_of_warp() + lane, clocks[lane]);
  }
}

}  // namespace

bool is_ordered_indirectly(const Stamp& earlier, const Thread& thread) {
  Block& block = *thread.block;
  const Launch& launch = *block.launch;
  if (earlier.block < launch.first_block) {
    return launch.device.streams.unfinished(earlier.block, Observer::current_stream) == nullptr;
  }
  if (earlier.block != block.serial) {
    const auto found = launch.hand_overs.blocks.find(earlier.block);
    return found != launch.hand_overs.blocks.end() && hands_over(found->second, earlier, thread);
  }
  return (earlier.thread / warp_size == thread.index / warp_size &&
          earlier.clock < lane_clocks_of(block, thread.index)[earlier.thread % warp_size]) ||
         hands_over(block.fenced, earlier, thread);
}

void order_block(Block& block) {
  block.barrier_clock = ++block.clock;
  pool_knowledge(block, [&](const auto& visit) {
    for (unsigned i = 0; i < block.size; ++i) visit(i);
  });
}

void order_lanes(Block& block, unsigned first_thread, unsigned lanes) {
  const auto for_each = [&](const auto& visit) { for_lanes(first_thread, lanes, visit); };
  Clocks merged{};
  ++block.clock;
  for_each([&](unsigned i) {
    const Clocks& clocks = lane_clocks_of(block, i);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      merged[lane] = std::max(merged[lane], clocks[lane]);
    }
    merged[i - first_thread] = block.clock;
  });
  for_each([&](unsigned i) { lane_clocks_of(block, i) = merged; });
  pool_knowledge(block, for_each);
}

void fence(Thread& thread, FenceScope scope) {
  Block& block = *thread.block;
  ++block.clock;
  block.shares_knowledge = true;
  thread.fenced = std::max(thread.fenced, scope);
  cover_known_accesses(block.fenced, thread);
  if (scope == FenceScope::device) {
    cover_known_accesses(block.launch->hand_overs.blocks[block.serial], thread);
  }
}

void publish_at(const Thread& thread, std::uint64_t address) {
  if (thread.fenced == FenceScope::none) return;
  Block& block = *thread.block;
  HandOvers& hand_overs = block.launch->hand_overs;
  hand_overs.flag_times[address] = ++hand_overs.time;
  const auto publish = [&](Fenced& fenced) {
    if (fenced.published == 0) fenced.published = hand_overs.time;
  };
  publish(block.fenced);
  if (thread.fenced == FenceScope::device) publish(hand_overs.blocks[block.serial]);
}

void acquire_from(Thread& thread, std::uint64_t address) {
  const auto& flag_times = thread.block->launch->hand_overs.flag_times;
  if (flag_times.empty()) return;
  const auto flag = flag_times.find(address);
  if (flag == flag_times.end()) return;
  thread.acquired = std::max(thread.acquired, flag->second);
  thread.block->shares_knowledge = true;
}

void forget_unused_fences(const Block& block) {
  if (!block.shares_knowledge) return;
  auto& blocks = block.launch->hand_overs.blocks;
  const auto found = blocks.find(block.serial);
  if (found != blocks.end() && found->second.published == 0) blocks.erase(found);
}

}  // namespace wbsim
