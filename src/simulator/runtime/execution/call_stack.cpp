#include "runtime/execution/call_stack.hpp"

#include "runtime/memory/region.hpp"

namespace wbsim {

std::size_t CallStack::make_room(std::size_t bytes) {
  const std::size_t depth = next_ - frames_.data();
  if (depth + 1 == frames_.size()) frames_.emplace_back();
  next_ = &frames_[depth];
  // The spare line keeps a pointer just past the frame's last array out of other memory.
  const std::size_t lines = bytes / sizeof(Line) + 2;
  if (next_->lines.size() < lines) next_->lines.resize(lines);
  next_->bytes = bytes;
  // A WebAssembly call also takes room on a stack of the browser's, which cannot be measured.
  constexpr std::size_t unseen_bytes = has_wide_pointers ? 0 : 256;
  return next_->bytes_so_far = bytes + unseen_bytes + (depth == 0 ? 0 : next_[-1].bytes_so_far);
}

bool CallStack::contains(std::uint64_t address) const {
  for (const Room* frame = next_; frame != frames_.data();) {
    --frame;
    if (address - address_of(frame->lines.data()) < frame->lines.size() * sizeof(Line)) return true;
  }
  return false;
}

}  // namespace wbsim
