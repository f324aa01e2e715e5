// An endless loop logs events faster than it uses up its steps. In a page, the log would fill the
// memory before the loop was reported, so there a log that is full drops what follows.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>

#include "abi.hpp"

namespace wbsim {

class LogLimit {
 public:
  /// Whether a log that holds this many events may take the one from this site.
  bool admits(std::size_t held, SiteId site) {
    if (held >= most_events && !overflow_) overflow_ = site;
    return !overflow_;
  }

  /// Where the first event was dropped. From then on, nothing that the log gives is complete.
  std::optional<SiteId> overflow() const { return overflow_; }

 private:
  static constexpr std::size_t most_events =
      sizeof(void*) == 4 ? 1 << 22 : std::numeric_limits<std::size_t>::max();

  std::optional<SiteId> overflow_;
};

}  // namespace wbsim
