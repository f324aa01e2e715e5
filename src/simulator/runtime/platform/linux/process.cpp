#include "runtime/platform/process.hpp"

#include <signal.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace wbsim::platform {
namespace {

FaultHandlers fault_handlers;

void die_of(int number) {
  signal(number, SIG_DFL);
  fault_handlers.on_crash();
  raise(number);
}

// The fault is synchronous and never inside the allocator, so ordinary code is safe here.
void on_segmentation_fault(int number, siginfo_t* info, void*) {
  if (!fault_handlers.on_fault(reinterpret_cast<std::uintptr_t>(info->si_addr))) die_of(number);
}

}  // namespace

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

void catch_faults(FaultHandlers handlers) {
  fault_handlers = handlers;
  static char handler_stack[1 << 20];  // The program's own may be what has run out.
  const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_segmentation_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  for (const int number : {SIGABRT, SIGFPE}) signal(number, die_of);
}

void crash() {
  die_of(SIGSEGV);
  std::abort();
}

}  // namespace wbsim::platform
