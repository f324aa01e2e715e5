#include "runtime/platform/host_stack.hpp"

#include <backtrace.h>

#include "abi.hpp"

// The linker's marks around the executable's code.
extern "C" const char __executable_start[], etext[];

namespace wbsim::platform {
namespace {

using Lines = std::vector<messages::SourceLine>;

void ignore_error(void*, const char*, int) {}

backtrace_state* debug_information() {
  static backtrace_state* const state = backtrace_create_state(nullptr, 1, ignore_error, nullptr);
  return state;
}

struct Capture {
  HostStack stack;
  std::size_t depth = 0;
};

int add_frame(void* data, std::uintptr_t address) {
  Capture& capture = *static_cast<Capture*>(data);
  if (address >= reinterpret_cast<std::uintptr_t>(__executable_start) &&
      address < reinterpret_cast<std::uintptr_t>(etext)) {
    capture.stack.addresses[capture.depth++] = address;
  }
  return capture.depth == capture.stack.addresses.size() ? 1 : 0;
}

int add_line(void* data, std::uintptr_t, const char* path, int line, const char*) {
  if (path == nullptr || line == 0) return 0;
  std::string_view file = path;
  while (file.starts_with(working_directory_mark)) {
    file.remove_prefix(working_directory_mark.size() + 1);
  }
  static_cast<Lines*>(data)->push_back({std::string(file), line});
  return 0;
}

}  // namespace

HostStack capture_host_stack() {
  Capture capture;
  backtrace_simple(debug_information(), 1, add_frame, ignore_error, &capture);
  return capture.stack;
}

Lines lines_of(const HostStack& stack) {
  Lines lines;
  for (const std::uintptr_t address : stack.addresses) {
    if (address == 0) break;
    backtrace_pcinfo(debug_information(), address, add_line, ignore_error, &lines);
  }
  return lines;
}

}  // namespace wbsim::platform
