// Host code names a kernel by the address of its stub, and a device variable by that of a host
// stand-in. Clang's start-up code tells the runtime which is which.
#pragma once

#include <cstddef>
#include <map>

#include "runtime/memory/region.hpp"

namespace wbsim {

struct RegisteredKernel {
  const Kernel* kernel;
  std::size_t max_dynamic_shared_bytes;
};

struct Registry {
  /// Both give null for an address that was not registered.
  RegisteredKernel* find_kernel(const void* stub);
  Region* find_symbol(const void* stand_in) const;

  std::map<const void*, RegisteredKernel> kernels;
  std::map<const void*, Region*> symbols;
};

}  // namespace wbsim
