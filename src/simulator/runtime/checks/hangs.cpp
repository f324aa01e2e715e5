#include "runtime/checks/hangs.hpp"

namespace wbsim {

void HangCheck::on_endless_wait(const Thread& thread, SiteId loop) {
  const Launch& launch = *thread.block->launch;
  const bool device_is_full = launch.has_unstarted_blocks() && !launch.waiting.empty();
  reporter_.report({FindingKind::hang,
                    place_of(loop),
                    {phrase::endless_wait, {{"who", in_kernel(thread)}}},
                    device_is_full
                        ? Message(phrase::too_many_blocks_wait, {{"blocks", launch.seats}})
                        : phrase::set_the_flag});
}

void HangCheck::on_endless_loop(const Thread& thread, SiteId loop) {
  reporter_.report(
      {FindingKind::hang,
       place_of(loop),
       {phrase::endless_loop, {{"who", in_kernel(thread)}, {"steps", device_.step_limit}}},
       phrase::check_loop_or_raise_steps});
}

}  // namespace wbsim
