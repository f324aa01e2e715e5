#include "support/watchdog.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "support/error.hpp"

namespace workbook {

Pipe::Pipe() {
  if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw Error("cannot create a pipe");
}

Pipe::~Pipe() {
  close(ends_[0]);
  close_writer();
}

void Pipe::close_writer() {
  close(std::exchange(ends_[1], -1));
}

Watchdog::Watchdog(const std::function<void()>& tidy_up) : leader_(fork()) {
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

Watchdog::~Watchdog() {
  end_group();
  waitpid(leader_, nullptr, 0);
}

void Watchdog::end_group() const {
  kill(-leader_, SIGKILL);
}

}  // namespace workbook
