#include "runtime/checks/cooperation.hpp"

namespace wbsim {
namespace {

Finding stall_finding(const Thread& thread, Stall why) {
  const SourceLine place = place_of(calling_site(thread.frame));
  const messages::Argument who{"who", in_kernel(thread)};
  if (why == Stall::launch_is_not_cooperative) {
    return {FindingKind::barrier_divergence,
            place,
            {phrase::grid_barrier_in_plain_launch, {who}},
            phrase::launch_cooperatively};
  }
  if (why == Stall::warps_are_missing) {
    return {FindingKind::hang, place, {phrase::warps_never_come, {who}}, phrase::count_the_warps};
  }
  return {FindingKind::hang,
          place,
          {why == Stall::blocks_are_missing ? phrase::blocks_never_come
                                            : phrase::first_thread_never_comes,
           {who}},
          phrase::reach_the_grid_barrier};
}

}  // namespace

void CooperationCheck::on_unawaited_copy(const MemoryAccess& access, const Stamp& copy) {
  if (!reported_.emplace(access.site, SiteId{copy.site}).second) return;
  const Thread& copier = access.thread.block->threads[copy.thread];
  reporter_.report(
      {FindingKind::unawaited_copy,
       place_of(access.site),
       {writes(access.use) ? phrase::writes_unawaited_copy : phrase::reads_unawaited_copy,
        {{"who", in_kernel(access.thread)},
         {"target", describe_target(access)},
         {"place", as_message(place_of(copy.site))}}},
       &copier == &access.thread ? phrase::await_own_copy : phrase::await_copy_of_other,
       place_of(copy.site),
       {phrase::started_copy_here, {{"thread", describe_thread(copier)}}}});
}

void CooperationCheck::on_stall(const Thread& thread, Stall why) {
  reporter_.report(stall_finding(thread, why));
}

void CooperationCheck::report_not_shared(const Thread& thread) {
  reporter_.report({FindingKind::invalid_pointer,
                    place_of(calling_site(wbsim_frame)),
                    {phrase::needs_shared_memory, {{"who", in_kernel(thread)}}},
                    phrase::declare_it_shared});
}

void CooperationCheck::report_copy_size(const Thread& thread, unsigned bytes) {
  reporter_.report({FindingKind::misaligned,
                    place_of(calling_site(wbsim_frame)),
                    {phrase::bad_copy_size, {{"who", in_kernel(thread)}, {"bytes", bytes}}},
                    phrase::copy_in_pieces});
}

void CooperationCheck::report_bad_barrier(const Thread& thread, unsigned number, unsigned threads) {
  reporter_.report({FindingKind::barrier_divergence,
                    place_of(calling_site(wbsim_frame)),
                    {phrase::no_such_barrier,
                     {{"who", in_kernel(thread)}, {"number", number}, {"threads", threads}}},
                    phrase::number_barriers_so});
}

}  // namespace wbsim
