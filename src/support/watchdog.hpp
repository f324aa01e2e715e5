// Ctrl-C, a closed terminal and SIGKILL run no destructor, so what must be undone even then is left
// to another process. It waits for our end of a pipe to close, which happens however we die.
#pragma once

#include <sys/types.h>

#include <array>
#include <functional>

namespace workbook {

class Pipe {
 public:
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_writer();

 private:
  std::array<int, 2> ends_{};
};

/// Leads a process group of its own, which ends with this object.
class Watchdog {
 public:
  /// If we die first, the watchdog calls `tidy_up`, on its copy of our memory as it is now.
  explicit Watchdog(const std::function<void()>& tidy_up);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  pid_t group() const { return leader_; }
  void end_group() const;

 private:
  Pipe lifeline_;
  pid_t leader_;
};

}  // namespace workbook
