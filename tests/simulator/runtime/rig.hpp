// Runs the real scheduler and checks on a kernel that is a list of steps, with no compiler.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "runtime/checks/checks.hpp"
#include "runtime/profile/profiler.hpp"

namespace wbsim::test {

/// A site's number is its line. These have more to say; see rig.cpp.
constexpr SiteId guess_line = 10, padded_line = 11, skipped_barrier_line = 12, line_behind_it = 13;

/// Returns whether the thread is to take it again, as in a loop.
using Step = std::function<bool(Thread&)>;
using Index = std::function<std::uint64_t(const Thread&)>;

inline std::uint64_t own_index(const Thread& thread) {
  return thread.index;
}
inline Index always(std::uint64_t index) {
  return [index](const Thread&) { return index; };
}
inline unsigned block_of(const Thread& thread) {
  return thread.block->index.x;
}

/// Runs `body` as a call at that line, as the runtime's own functions are.
Step call_at(SiteId line, const std::function<void(Thread&)>& body);
Step barrier(SiteId line);
Step only_if(const std::function<bool(const Thread&)>& condition, const Step& step);
Step only_thread(unsigned index, const Step& step);
Step only_block(unsigned index, const Step& step);

class Rig : public testing::Test {
 protected:
  Rig();

  /// Of ints, all written unless `is_written` says otherwise.
  Region& array(std::uint64_t count, bool is_written = true);
  Region& tile() const;  ///< A shared array of 64 ints.

  /// A write stores the thread's index plus 1.
  Step touch(Use use, SiteId line, Region& region, const Index& index);
  /// Polls until the element is not 0.
  Step wait_for(SiteId line, Region& region, const Index& index);

  void launch(unsigned blocks, unsigned threads, const std::vector<Step>& steps);

  /// Each as "KIND LINE EXPLANATION ADVICE", with the ids of the two phrases.
  std::vector<std::string> reported() const;

  std::vector<Finding> findings;
  std::vector<Message> warnings;
  Reporter reporter;
  Device device;
  Checks checks{{device, reporter}};
  Profiler profiler;

 private:
  int* access(Thread& thread, Use use, SiteId line, Region& region, std::uint64_t index);
};

}  // namespace wbsim::test
