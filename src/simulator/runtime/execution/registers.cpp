#include "runtime/execution/registers.hpp"

uint3 wbsim_thread_index, wbsim_block_index;
dim3 wbsim_block_size, wbsim_grid_size;
const wbsim::Frame* wbsim_frame;
std::int64_t wbsim_slice;
wbsim::SiteId wbsim_last_loop;
std::uint32_t wbsim_rounds;
bool wbsim_waiting;
wbsim::Bits wbsim_result;
bool wbsim_counting;

wbsim::Thread* wbsim::running_thread;
