#include "support/pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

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

}  // namespace workbook
