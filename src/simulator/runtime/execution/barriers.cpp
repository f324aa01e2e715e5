#include "runtime/execution/barriers.hpp"

#include "runtime/execution/launch.hpp"
#include "runtime/execution/ordering.hpp"
#include "runtime/execution/step_clock.hpp"
#include "runtime/execution/warps.hpp"

namespace wbsim {
namespace {

Bits barrier_result(BarrierOp op, unsigned votes, unsigned threads) {
  if (op == BarrierOp::all) return votes == threads ? 1 : 0;
  if (op == BarrierOp::any) return votes != 0 ? 1 : 0;
  return votes;
}

}  // namespace

void wait_at_barrier(Thread& thread, BarrierOp op, bool vote) {
  Block& block = *thread.block;
  wbsim_slice -= steps_per_wait;
  wait(thread);
  block.requests[thread.index].barrier_op = op;
  ++block.at_barrier;
  block.barrier_votes += vote ? 1 : 0;
  Warp& warp = block.warp_of(thread);
  warp.at_barrier |= thread.lane_bit();
  if (warp.converging != 0) lane_stopped(thread);
  release_barrier_if_complete(block);
}

void release_barrier_if_complete(Block& block) {
  if (block.at_barrier + block.exited < block.size) return;
  block.launch->tell(&Listener::on_barrier, block);
  order_block(block);
  for (Thread& thread : block.threads) {
    thread.last_access = thread.last_loop = 0;
    if (!thread.is_alive()) continue;
    thread.result = barrier_result(block.requests[thread.index].barrier_op, block.barrier_votes,
                                   block.at_barrier);
    block.wake(thread);
  }
  for (Warp& warp : block.warps) warp.at_barrier = 0;
  block.at_barrier = block.barrier_votes = 0;
}

}  // namespace wbsim
