// __syncthreads and its counting forms. Whichever barriers the threads wait at, they are released
// together, so that a program with divergent barriers runs on after that has been reported.
#pragma once

#include "runtime/execution/block.hpp"

namespace wbsim {

void wait_at_barrier(Thread& thread, BarrierOp op, bool vote);

/// Threads that have exited no longer count, so an exit can complete a barrier too.
void release_barrier_if_complete(Block& block);

}  // namespace wbsim
