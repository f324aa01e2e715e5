// <simulator/profile.hpp> and <simulator/profile_text.hpp>.
#include <cstdlib>

#include "runtime/api/call.hpp"
#include "simulator/profile.hpp"
#include "simulator/profile_text.hpp"

namespace wbsim {
namespace {

/// A program must not go on with counts that are too low. After a kernel hung or died, it expects none.
void require_complete(const LogLimit& limit) {
  if (simulator().warn_if_overflowed(limit)) std::abort();
}

}  // namespace

void begin_profile() {
  simulator().tally_at_begin = simulator().profiler.tally();
  wbsim_counting = true;
}

Profile end_profile() {
  require_complete(simulator().profiler.limit());
  wbsim_counting = simulator().profiles_whole_program;
  return difference(simulator().profiler.tally(), simulator().tally_at_begin);
}

void end_profile_as_text(FILE* file) {
  fputs(as_data(end_profile()).c_str(), file);
}

void begin_trace(const void* device_pointer, std::size_t bytes) {
  simulator().tracer.begin({.start = locate(device_pointer), .bytes = bytes});
}

void begin_shared_trace(const char* variable_name) {
  simulator().tracer.begin({.shared_name = variable_name});
}

std::vector<Access> end_trace() {
  require_complete(simulator().tracer.limit());
  return simulator().tracer.end();
}

void end_trace_as_text(FILE* file) {
  for (const Access& access : end_trace()) {
    fprintf(file, "touch %llu %u %zu %u %d\n", access.block, access.thread, access.offset,
            access.bytes, int{access.is_store});
  }
}

}  // namespace wbsim
