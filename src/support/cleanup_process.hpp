// Ctrl-C, a closed terminal and SIGKILL run no destructor, so what must be undone even then is left
// to another process. It waits for our end of a pipe to close, which happens however we die.
#pragma once

#include <sys/types.h>

#include <functional>

#include "support/pipe.hpp"

namespace workbook {

/// Leads a process group of its own, which ends with this object.
class CleanupProcess {
 public:
  /// If we die first, the process calls `tidy_up`, on its copy of our memory as it is now.
  explicit CleanupProcess(const std::function<void()>& tidy_up);
  CleanupProcess(const CleanupProcess&) = delete;
  CleanupProcess& operator=(const CleanupProcess&) = delete;
  ~CleanupProcess();

  pid_t group() const { return leader_; }
  void end_group() const;

 private:
  Pipe lifeline_;
  pid_t leader_;
};

}  // namespace workbook
