// The checks keep several times more data than the program does, but touch little of it. Their
// buffers therefore get pages only on first use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "runtime/platform/pages.hpp"

namespace wbsim {

struct ZeroedDeleter {
  std::size_t bytes = 0;
  void operator()(void* memory) const { platform::free_zeroed(memory, bytes); }
};

template <class T>
using Zeroed = std::unique_ptr<T[], ZeroedDeleter>;

template <class T>
Zeroed<T> make_zeroed(std::uint64_t count) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, sizeof(T), &bytes)) throw std::bad_alloc();
  void* memory = platform::allocate_zeroed(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return Zeroed<T>(static_cast<T*>(memory), {bytes});
}

}  // namespace wbsim
