// What the compiler's passes over host code call, or put in the place of standard functions.
#include <cstdlib>
#include <set>
#include <utility>

#include "runtime/api/call.hpp"
#include "runtime/api/report.hpp"

namespace wbsim {
namespace {

void* remember(void* block, std::size_t bytes) {
  simulator().checks.host_heap.on_allocated(block, bytes);
  return block;
}

void* forget(void* block) {
  simulator().checks.host_heap.on_freed(block);
  return block;
}

}  // namespace

extern "C" {

/// `use` tells the places in the program apart.
void wbsim_host_uses(const void* variable, const void* address, std::uint32_t use) {
  Region* region = simulator().registry.find_symbol(variable);
  if (region == nullptr || ApiCall::in_progress()) return;
  // Finding a line is slow, so each place in the program is examined once per launch.
  thread_local auto& examined = *new std::set<std::pair<std::uint32_t, std::uint32_t>>;
  if (!examined.emplace(use, region->generation).second) return;

  const ApiCall call;
  simulator().checks.faults.on_host_variable(*region, address_of(address) - address_of(variable));
}

void wbsim_clock_is_read() {
  if (!simulator().clock_was_read.exchange(true)) write_clock_notice();
}

void* wbsim_host_malloc(std::size_t bytes) {
  return remember(std::malloc(bytes), bytes);
}

void* wbsim_host_calloc(std::size_t count, std::size_t bytes) {
  return remember(std::calloc(count, bytes), count * bytes);
}

void* wbsim_host_realloc(void* block, std::size_t bytes) {
  return remember(std::realloc(forget(block), bytes), bytes);
}

void wbsim_host_free(void* block) {
  std::free(forget(block));
}

void* wbsim_host_new(std::size_t bytes) {
  return remember(operator new[](bytes), bytes);
}

void wbsim_host_delete(void* block) {
  operator delete[](forget(block));
}

void wbsim_host_sized_delete(void* block, std::size_t) {
  operator delete[](forget(block));
}
}

}  // namespace wbsim
