#pragma once

#include <array>

namespace workbook {

/// Both ends close with this object, and neither passes to a program that we start.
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

}  // namespace workbook
