// How findings name threads, memory and lines, so that all of them do it in the same way.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/checks/reporter.hpp"
#include "runtime/execution/access.hpp"
#include "runtime/execution/launch.hpp"
#include "runtime/execution/sites.hpp"

namespace wbsim {

/// The user's line in the host code that has called the runtime, or has faulted.
SourceLine host_place();

/// "7", or "(3,1)" among threads or blocks that have several dimensions.
std::string spell_index(std::uint64_t linear, dim3 size);
/// "thread (3,1) of block 7", with the kernel too if the block is one of another stream.
Message describe_thread(const Launch& launch, std::uint32_t block_serial, unsigned index);
Message describe_thread(const Thread& thread);
/// "thread (3,1) of block 7 of kernel 'blur'"
Message describe_with_kernel(const Thread& thread);
/// "in kernel 'blur', thread (3,1) of block 7"
Message in_kernel(const Launch& launch, Message thread);
Message in_kernel(const Thread& thread);

/// "shared variable 'tile'", or "'out' (allocated at a.cu:7)" given the pointer's name.
Message describe_region(const Region& region, std::string_view pointer_name = "");
/// "local variable 'sums'", or "a local variable" if it has no name.
Message describe_local(std::string_view name);
/// "element 3 of `object`", or its bytes if they are no whole element.
Message describe_part(Message object, std::int64_t offset, std::uint64_t bytes);
/// "element 3 of shared variable 'tile'"
Message describe_target(const MemoryAccess& access);

inline std::string_view deallocator_for(const Region& region) {
  return region.space == Space::pinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace wbsim
