// The variables that compiled device code reads and writes by name. They describe the thread that
// is running: the scheduler loads them when its turn begins, and `wait` saves them.
#pragma once

#include <cstdint>

#include "abi.hpp"
#include "simulator/device/calls.h"
#include "vector_types.h"

extern "C" {
extern uint3 wbsim_thread_index, wbsim_block_index;
extern dim3 wbsim_block_size, wbsim_grid_size;
/// The call that entered the function now running; null in the body of a kernel.
extern const wbsim::Frame* wbsim_frame;
/// Steps left before the thread must offer its turn. Loops count it down.
extern std::int64_t wbsim_slice;
/// The loop that it last went round since its last barrier, and how often in a row.
extern wbsim::SiteId wbsim_last_loop;
extern std::uint32_t wbsim_rounds;
/// Set when it must wait: each of its functions then suspends itself, from the innermost outwards.
extern bool wbsim_waiting;
/// What the call that waited returns, when the thread goes on.
extern wbsim::Bits wbsim_result;
/// Whether every branch and every round of a loop is to be told to the runtime.
extern bool wbsim_counting;
}

namespace wbsim {

struct Thread;

/// Null between launches. Only the entry points for device code read it; the rest are handed it.
extern Thread* running_thread;

}  // namespace wbsim
