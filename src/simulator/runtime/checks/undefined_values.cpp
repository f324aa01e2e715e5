#include "runtime/checks/undefined_values.hpp"

#include <array>

namespace wbsim {
namespace {

// In the order of UndefinedUse.
constexpr std::array uses_of_unwritten_local{
    phrase::stores_unwritten_local, phrase::branches_on_unwritten_local,
    phrase::indexes_by_unwritten_local, phrase::prints_unwritten_local};
constexpr std::array uses_of_absent_lane{
    phrase::stores_absent_lane, phrase::branches_on_absent_lane, phrase::indexes_by_absent_lane,
    phrase::prints_absent_lane};

}  // namespace

void UndefinedValueCheck::on_use(const Thread& thread, Doubt origin, SiteId site,
                                 UndefinedUse use) {
  if (!reported_.insert(origin).second || !lines_.insert(place_of(origin)).second) return;
  // A lane that went around the shuffle has been reported, and this is only what came of that.
  if (reporter_.has_reported(FindingKind::barrier_divergence, place_of(origin))) return;
  const Site& read = site_at(origin);
  // One variable may be read on several lines on its way to the same use.
  if (*read.variable != '\0' && !uses_.emplace(read.variable, site).second) return;
  const messages::Argument who{"who", in_kernel(thread)};
  const auto which = static_cast<std::size_t>(use);
  Finding finding{FindingKind::uninitialized_read,
                  place_of(origin),
                  {uses_of_absent_lane.at(which), {who}},
                  phrase::let_every_lane_shuffle};
  if (!read.has(Site::is_shuffle)) {
    finding.explanation = {uses_of_unwritten_local.at(which),
                           {{"variable", describe_local(read.variable)}, who}};
    finding.advice = read.has(Site::looks_shared) ? phrase::declare_the_array_shared
                                                  : phrase::give_a_first_value;
  }
  if (place_of(site) != finding.place) {
    finding.other = place_of(site);
    finding.note = phrase::used_here;
  }
  reporter_.report(finding);
}

}  // namespace wbsim
