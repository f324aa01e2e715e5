#include "runtime/checks/alignment.hpp"

namespace wbsim {

void AlignmentCheck::on_access(const MemoryAccess& access) {
  if (take_shortcut(access) || !reported_.insert(access.site).second) return;
  reporter_.report({FindingKind::misaligned,
                    place_of(access.site),
                    {writes(access.use) ? phrase::misaligned_write : phrase::misaligned_read,
                     {{"who", in_kernel(access.thread)},
                      {"bytes", access.bytes},
                      {"offset", access.offset},
                      {"object", describe_region(access.region, site_at(access.site).variable)},
                      {"alignment", access.alignment}}},
                    phrase::cast_only_where_aligned});
}

}  // namespace wbsim
