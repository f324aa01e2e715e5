// The scheduler must decide when to give a launch up, in any case; this says why it did.
#pragma once

#include "runtime/checks/check.hpp"

namespace wbsim {

class HangCheck final : public Check {
 public:
  using Check::Check;

  void on_endless_wait(const Thread& thread, SiteId loop) override;
  void on_endless_loop(const Thread& thread, SiteId loop) override;
};

}  // namespace wbsim
