#include "runtime/checks/host_races.hpp"

#include <algorithm>

#include "runtime/platform/pages.hpp"

namespace wbsim {
namespace {

Message reading_or_writing(bool is_store) {
  return is_store ? phrase::writing : phrase::reading;
}

}  // namespace

void HostRaceCheck::on_first_use(Region& region) {
  forget_finished_transfers(region);
  watch(region);
}

void HostRaceCheck::on_access(const MemoryAccess& access) {
  const Transfer* copy = find_transfer(access.region, access.offset, access.bytes,
                                       writes(access.use), Observer::current_stream);
  if (copy == nullptr) return;
  const SourceLine other = user_place(copy->where);
  reporter_.report({FindingKind::race,
                    place_of(access.site),
                    {phrase::kernel_races_copy,
                     {{"who", in_kernel(access.thread)},
                      {"does", reads_or_writes(writes(access.use))},
                      {"target", describe_target(access)},
                      {"place", as_message(other)},
                      {"doing", reading_or_writing(copy->is_store)}}},
                    phrase::order_the_streams,
                    other});
}

void HostRaceCheck::on_copy(const Region& region, std::uint64_t offset, std::uint64_t bytes,
                            bool is_store) {
  if (device_.streams.first_concurrent_block(device_.last_serial + 1) > region.generation) return;
  for (const unsigned layer : {History::write, History::strong_write, History::read}) {
    if (layer == History::read && !is_store) continue;
    const auto [stamp, launch] = find_rival(region, layer, offset, bytes, Observer::current_stream);
    if (stamp == nullptr) continue;
    return reporter_.report({FindingKind::race,
                             host_place(),
                             {phrase::call_races_kernel,
                              {{"does", reads_or_writes(is_store)},
                               {"object", describe_region(region, site_at(stamp->site).variable)},
                               {"kernel", launch->kernel->name},
                               {"doing", reading_or_writing(writes(stamp->use()))},
                               {"place", as_message(place_of(stamp->site))}}},
                             phrase::order_the_streams,
                             place_of(stamp->site)});
  }
}

void HostRaceCheck::on_transfer(Located to, Located from, std::uint64_t bytes) {
  // Every access to the region is compared with each of these.
  constexpr std::size_t remembered = 16;
  if (to.region == nullptr || bytes == 0) return;
  const std::uint32_t serial = device_.record_copy();
  const HostStack where = platform::capture_host_stack();
  const auto add = [&](Located side, bool is_store) {
    auto& transfers = side.region->transfers;
    if (transfers.size() == remembered) transfers.erase(transfers.begin());
    transfers.push_back({side.offset, bytes, is_store, serial, false, where});
  };
  add(to, true);
  if (from.region != nullptr) add(from, false);
  watch(*to.region);
}

void HostRaceCheck::on_host_access(Region& region, std::uint64_t offset) {
  if (const Transfer* copy = find_transfer(region, offset, 1, false, Observer::host)) {
    const SourceLine other = user_place(copy->where);
    return reporter_.report({FindingKind::race,
                             host_place(),
                             {phrase::host_races_copy,
                              {{"object", describe_region(region)}, {"place", as_message(other)}}},
                             phrase::wait_for_copy,
                             other});
  }
  for (const unsigned layer : {History::write, History::strong_write}) {
    const auto [stamp, launch] = find_rival(region, layer, offset, 1, Observer::host);
    if (stamp == nullptr) continue;
    // The host may poll a volatile flag, and what it reads after that is its own affair.
    if (!is_plain(stamp->use()) && !is_atomic(stamp->use())) {
      return device_.streams.host_waits_for({.streams = {{launch->stream, launch->last_block}}});
    }
    return reporter_.report({FindingKind::race,
                             host_place(),
                             {phrase::host_races_kernel,
                              {{"object", describe_region(region, site_at(stamp->site).variable)},
                               {"kernel", launch->kernel->name},
                               {"place", as_message(place_of(stamp->site))}}},
                             phrase::wait_for_kernel,
                             place_of(stamp->site)});
  }
}

void HostRaceCheck::guard_unfinished_results() {
  std::erase_if(watched_, [&](std::uint64_t address) {
    return !has_unfinished_results(*device_.memory.region_near(address));
  });
  set_guards(true);
}

void HostRaceCheck::unguard_results() const {
  set_guards(false);
}

void HostRaceCheck::set_guards(bool guarded) const {
  for (const std::uint64_t address : watched_) {
    platform::guard_pages(address, device_.memory.region_near(address)->bytes, guarded);
  }
}

/// Only an allocation has pages of its own, which can be guarded.
void HostRaceCheck::watch(const Region& region) {
  if (region.host_can_access() && region.owner == Owner::host_call) watched_.insert(region.address);
}

HostRaceCheck::Rival HostRaceCheck::find_rival(const Region& region, unsigned layer,
                                               std::uint64_t offset, std::uint64_t bytes,
                                               Observer observer) const {
  const History& history = region.history;
  if (!history.has(layer)) return {};
  std::uint32_t cleared_block = 0;
  for (auto cell = offset >> history.cell_shift; cell << history.cell_shift < offset + bytes;
       ++cell) {
    const Stamp& stamp = history.layers[layer][cell];
    if (stamp.block == cleared_block) continue;
    if (const Work* launch = device_.streams.unfinished(stamp.block, observer)) {
      return {&stamp, launch};
    }
    cleared_block = stamp.block;
  }
  return {};
}

/// Each transfer is given out once, since it is reported once.
const Transfer* HostRaceCheck::find_transfer(Region& region, std::uint64_t offset,
                                             std::uint64_t bytes, bool is_store,
                                             Observer observer) const {
  for (Transfer& copy : region.transfers) {
    const bool overlaps = offset < copy.offset + copy.bytes && copy.offset < offset + bytes;
    if (!overlaps || !(is_store || copy.is_store) || copy.reported) continue;
    if (device_.streams.unfinished(copy.serial, observer) == nullptr) continue;
    copy.reported = true;
    return &copy;
  }
  return nullptr;
}

void HostRaceCheck::forget_finished_transfers(Region& region) const {
  std::erase_if(region.transfers, [&](const Transfer& copy) {
    return device_.streams.unfinished(copy.serial, Observer::host) == nullptr;
  });
}

bool HostRaceCheck::has_unfinished_results(Region& region) const {
  forget_finished_transfers(region);
  if (std::ranges::any_of(region.transfers, &Transfer::is_store)) return true;
  const bool was_written =
      region.history.has(History::write) || region.history.has(History::strong_write);
  return was_written && device_.streams.unfinished(region.generation, Observer::host) != nullptr;
}

}  // namespace wbsim
