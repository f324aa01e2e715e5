// A trap ends a WebAssembly call but leaves its memory whole, so src/web/system then calls in once
// more, on a spare stack, and that takes the place of a signal handler.
#include "runtime/platform/process.hpp"

#include <csignal>
#include <cstdio>
#include <utility>

#include "abi.hpp"
#include "runtime/platform/web/system.hpp"

namespace wbsim::platform {
namespace {

/// A program without the simulator, such as an exercise's checker, keeps these.
FaultHandlers fault_handlers{[](std::uint64_t) { return false; }, [] {}};

void have_last_word() {
  std::exchange(fault_handlers.on_crash, [] {})();
}

alignas(16) char spare_stack[1 << 18];

}  // namespace

/// libc++ keeps no buffer of its own for std::cout.
void flush_output() {
  std::fflush(nullptr);
}

void catch_faults(FaultHandlers handlers) {
  fault_handlers = handlers;
}

void die_of(int signal) {
  have_last_word();
  system_note_crash(signal);
  __builtin_trap();
}

void crash() {
  die_of(SIGSEGV);
}

void fault_at(std::uint64_t address) {
  if (!fault_handlers.on_fault(address)) crash();
}

extern "C" char* wbsim_stack_for_traps() {
  return std::end(spare_stack);
}

/// A trap does not say which address was at fault, so this gives the runtime one of the same kind.
extern "C" void wbsim_on_trap(bool is_bad_address, bool is_engine_overflow,
                              std::uintptr_t stack_pointer) {
  constexpr std::uint64_t nowhere = std::uint64_t{1} << 40;
  if (is_engine_overflow || stack_pointer - web_null_bytes > web_stack_bytes) {
    fault_handlers.on_fault(web_null_bytes);
  } else if (is_bad_address) {
    fault_handlers.on_fault(lent_device_pointer != 0 ? lent_device_pointer : nowhere);
  }
  have_last_word();
}

}  // namespace wbsim::platform
