#include "support/cleanup_process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "support/error.hpp"

namespace workbook {

CleanupProcess::CleanupProcess(const std::function<void()>& tidy_up) : leader_(fork()) {
  if (leader_ < 0) throw Error("cannot start a process");
  setpgid(leader_, leader_);
  if (leader_ != 0) return;
  signal(SIGTERM, SIG_IGN);
  dup2(lifeline_.reader(), STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char byte = 0;
  while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
  }
  tidy_up();
  _exit(0);
}

CleanupProcess::~CleanupProcess() {
  end_group();
  waitpid(leader_, nullptr, 0);
}

void CleanupProcess::end_group() const {
  kill(-leader_, SIGKILL);
}

}  // namespace workbook
