#include "runtime/api/registry.hpp"

#include <span>

#include "runtime/api/simulator.hpp"

namespace wbsim {

RegisteredKernel* Registry::find_kernel(const void* stub) {
  const auto found = kernels.find(stub);
  return found == kernels.end() ? nullptr : &found->second;
}

Region* Registry::find_symbol(const void* stand_in) const {
  const auto found = symbols.find(stand_in);
  return found == symbols.end() ? nullptr : found->second;
}

// The unnamed parameters describe a GPU binary.
extern "C" {

void* __cudaRegisterFatBinary(void* binary) {
  return binary;
}
void __cudaRegisterFatBinaryEnd(void*) {}
void __cudaUnregisterFatBinary(void*) {}

int __cudaRegisterFunction(void*, const void* stub, const char* symbol, const char*, int, void*,
                           void*, void*, void*, int*) {
  for (const Kernel& kernel : std::span(wbsim_program.kernels, wbsim_program.kernel_count)) {
    if (std::string_view(kernel.symbol) != symbol) continue;
    const auto room =
        static_cast<std::size_t>(max_static_shared_bytes - kernel.static_shared_bytes);
    simulator().registry.kernels[stub] = {&kernel, room};
  }
  return 0;
}

void __cudaRegisterVar(void*, void* stand_in, const char* symbol, const char*, int, std::size_t,
                       int, int) {
  DeviceMemory& memory = simulator().device.memory;
  for (const Variable& variable :
       std::span(wbsim_program.variables, wbsim_program.variable_count)) {
    if (std::string_view(variable.symbol) != symbol) continue;
    Region* region = memory.region_near(variable.address);
    simulator().registry.symbols[stand_in] = region;
    if (variable.space == Space::managed) memory.share_variable(*region, stand_in);
  }
}
}

}  // namespace wbsim
