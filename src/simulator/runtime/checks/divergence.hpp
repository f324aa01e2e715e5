// Threads that should meet and do not. A barrier is known by the whole chain of calls that leads to
// it, since two calls of one function are two barriers to the hardware. Leaving the kernel early is
// allowed; going around a barrier or a warp function to the code behind it is not.
#pragma once

#include "runtime/checks/check.hpp"

namespace wbsim {

class DivergenceCheck final : public Check {
 public:
  using Check::Check;

  void on_barrier(const Block& block) override;
  void on_absent_lanes(const Thread& caller, unsigned absent) override;
  void on_foreign_mask(const Thread& caller, unsigned mask) override;

 private:
  void report_different_barriers(const Block& block);
  void report_absent_lane(const Thread& caller, const Thread& absent, SiteId seen_at);
};

}  // namespace wbsim
