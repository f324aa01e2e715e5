// A thread has no machine stack of its own, because a web page cannot switch stacks. Each device
// function that may wait is a coroutine (compiler/passes/waiting.hpp), and this holds their frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "abi.hpp"

namespace wbsim {

/// A GPU thread has at most half of this.
constexpr std::size_t max_stack_bytes = 1 << 20;

class CallStack {
 public:
  CallStack() = default;
  CallStack(const CallStack&) = delete;
  CallStack& operator=(const CallStack&) = delete;

  /// Around a thread's turn. All else but `clear` is for the stack that has been entered.
  void enter() { next_ = &frames_[depth_]; }
  void leave() { depth_ = next_ - frames_.data(); }
  void clear() { depth_ = 0; }

  /// Frames keep their memory for the next call, so after the first thread there is always room.
  static bool has_room(std::size_t bytes) { return next_->bytes == bytes; }
  /// Returns the bytes of all frames, this one included.
  std::size_t make_room(std::size_t bytes);
  static void* push() { return next_++->lines.data(); }
  static void pop() { --next_; }

  bool empty() const { return next_ == frames_.data(); }
  bool contains(std::uint64_t address) const;

  /// Runs the innermost call on, until it waits again or ends and pops itself.
  static void resume_innermost() {
    // LLVM's coroutines begin their frames with the function that resumes them.
    void* frame = next_[-1].lines.data();
    (*static_cast<void (**)(void*)>(frame))(frame);
  }

 private:
  struct alignas(coroutine_frame_alignment) Line {
    std::byte bytes[coroutine_frame_alignment];
  };
  struct Room {
    std::vector<Line> lines;
    std::size_t bytes = 0;
    std::size_t bytes_so_far = 0;
  };

  std::vector<Room> frames_ = std::vector<Room>(1);  ///< Always more than are in use.
  std::size_t depth_ = 0;
  /// Like a processor's stack pointer. Reaching it through the thread would slow a short kernel.
  static inline Room* next_ = nullptr;
};

}  // namespace wbsim
