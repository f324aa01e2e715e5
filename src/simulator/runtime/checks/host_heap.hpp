// The blocks that the program got from malloc and new[]. A copy that overruns one corrupts the heap
// on any machine, and CUDA cannot know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>

#include "runtime/checks/check.hpp"

namespace wbsim {

class HostHeapCheck final : public Check {
 public:
  using Check::Check;

  // Any host thread may call these two at any time.
  void on_allocated(void* block, std::size_t bytes);
  void on_freed(const void* block);

  /// A refusal is reported. Memory of unknown origin is taken to be large enough.
  bool permits_copy(const void* pointer, std::size_t bytes, const Message& side);

 private:
  struct Size {
    std::size_t wanted;
    std::size_t usable;
  };

  std::mutex lock_;
  std::map<std::uint64_t, Size> blocks_;
};

}  // namespace wbsim
