// The simulator's clocks must tick, or a program that waits on one would never end. So a program
// can print a time that means nothing, and only the simulator knows that it may have. It tells us
// through a file, which leaves the program's two streams as they would be on a GPU.
#pragma once

#include "support/process.hpp"

namespace workbook {

class ClockNotice {
 public:
  /// Asks the simulator to leave its notice in `folder`, if `command` turns out to read a clock.
  ClockNotice(Command& command, const fs::path& folder) : file_(folder / "clock") {
    command.environment["WORKBOOK_SIM_CLOCK"] = file_;
  }

  bool was_read() const { return fs::exists(file_); }

 private:
  fs::path file_;
};

}  // namespace workbook
