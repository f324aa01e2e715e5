// WebAssembly cannot walk its own stack. A finding wants only one line of it, so host code keeps
// just that line up to date: see compiler/passes/host_watch.hpp.
#include "runtime/platform/host_stack.hpp"

#include <bit>

#include "runtime/platform/web/system.hpp"

namespace wbsim::platform {
namespace {

struct HostLine {
  const char* file;
  std::uintptr_t line;
};

HostLine host_line;

}  // namespace

extern "C" {

void wbsim_host_line(const char* file, std::uintptr_t line) {
  host_line = {file, line};
  lent_device_pointer = 0;
}

std::uint64_t wbsim_host_enter() {
  return std::bit_cast<std::uint64_t>(host_line);
}

void wbsim_host_leave(std::uint64_t callers_line) {
  host_line = std::bit_cast<HostLine>(callers_line);
}
}

HostStack capture_host_stack() {
  return {{reinterpret_cast<std::uintptr_t>(host_line.file), host_line.line}};
}

std::vector<messages::SourceLine> lines_of(const HostStack& stack) {
  if (stack.addresses[0] == 0) return {};
  return {
      {reinterpret_cast<const char*>(stack.addresses[0]), static_cast<int>(stack.addresses[1])}};
}

}  // namespace wbsim::platform
