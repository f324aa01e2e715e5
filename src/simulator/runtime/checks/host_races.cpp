#include "runtime/checks/host_races.hpp"

#include <algorithm>

#include "runtime/memory/stamps.hpp"

namespace wbsim {
namespace {

// Two reads do not race, so the rival of a read always writes.

messages::Phrase<3> kernel_races_copy(bool kernel_writes, bool copy_writes) {
  if (!kernel_writes) return phrase::kernel_reads_while_copy_is_writing;
  return copy_writes ? phrase::kernel_writes_while_copy_is_writing
                     : phrase::kernel_writes_while_copy_is_reading;
}

messages::Phrase<2> call_races_copy(CallUse use, bool copy_writes) {
  if (use == CallUse::read) return phrase::call_reads_while_copy_is_writing;
  if (use == CallUse::free) {
    return copy_writes ? phrase::call_frees_while_copy_is_writing
                       : phrase::call_frees_while_copy_is_reading;
  }
  return copy_writes ? phrase::call_writes_while_copy_is_writing
                     : phrase::call_writes_while_copy_is_reading;
}

messages::Phrase<3> call_races_kernel(CallUse use, bool kernel_writes) {
  if (use == CallUse::read) return phrase::call_reads_while_kernel_is_writing;
  if (use == CallUse::free) {
    return kernel_writes ? phrase::call_frees_while_kernel_is_writing
                         : phrase::call_frees_while_kernel_is_reading;
  }
  return kernel_writes ? phrase::call_writes_while_kernel_is_writing
                       : phrase::call_writes_while_kernel_is_reading;
}

Message describe_transfer(const Transfer& transfer, const SourceLine& place) {
  if (transfer.is_fill) return {phrase::fill_at, {{"place", as_message(place)}}};
  if (transfer.library_call.empty()) return {phrase::copy_at, {{"place", as_message(place)}}};
  return {phrase::library_call_at, {{"call", transfer.library_call}, {"place", as_message(place)}}};
}

}  // namespace

void HostRaceCheck::on_first_use(Region& region) {
  if (region.is_shared()) return;
  // Any that is left costs each of the launch's accesses its shortcut.
  region.transfers = unfinished_transfers(region);
  std::erase_if(region.transfers, [&](const Transfer& copy) {
    return device_.streams.unfinished(copy.serial, Observer::current_stream) == nullptr;
  });
  watch(region);
}

void HostRaceCheck::on_access(const MemoryAccess& access) {
  const Transfer* copy = find_transfer(access.region.transfers, access.offset, access.bytes,
                                       writes(access.use), Observer::current_stream);
  if (copy == nullptr) return;
  const SourceLine other = user_place(copy->where);
  reporter_.report({FindingKind::race,
                    place_of(access.site),
                    {kernel_races_copy(writes(access.use), copy->is_store),
                     {{"who", in_kernel(access.thread)},
                      {"target", describe_target(access)},
                      {"work", describe_transfer(*copy, other)}}},
                    phrase::order_the_streams,
                    other});
}

void HostRaceCheck::examine_call(Region& region, std::uint64_t offset, std::uint64_t bytes,
                                 CallUse use) {
  const bool is_store = use != CallUse::read;
  const std::uint32_t first_rival = device_.streams.first_concurrent_block(device_.last_serial + 1);
  if (first_rival > device_.last_serial) return;
  if (const Transfer* copy = find_transfer(unfinished_transfers(region), offset, bytes, is_store,
                                           Observer::current_stream)) {
    const SourceLine other = user_place(copy->where);
    return reporter_.report(
        {FindingKind::race,
         host_place(),
         {call_races_copy(use, copy->is_store),
          {{"object", describe_region(region)}, {"work", describe_transfer(*copy, other)}}},
         phrase::order_the_streams,
         other});
  }
  if (first_rival > region.generation) return;
  for (const unsigned layer : {History::write, History::strong_write, History::read}) {
    if (layer == History::read && !is_store) continue;
    const auto [stamp, launch] = find_rival(region, layer, offset, bytes, Observer::current_stream);
    if (stamp == nullptr) continue;
    return reporter_.report({FindingKind::race,
                             host_place(),
                             {call_races_kernel(use, writes(stamp->use())),
                              {{"object", describe_region(region, site_at(stamp->site).variable)},
                               {"kernel", launch->kernel->name},
                               {"place", as_message(place_of(stamp->site))}}},
                             phrase::order_the_streams,
                             place_of(stamp->site)});
  }
}

void HostRaceCheck::on_transfer(const Region& region, const Transfer& transfer) {
  // An access to the region may be compared with each of these.
  constexpr std::size_t remembered = 16;
  std::vector<Transfer>& transfers = unfinished_transfers(region);
  if (transfers.size() == remembered) transfers.erase(transfers.begin());
  transfers.push_back(transfer);
  watch(region);
}

void HostRaceCheck::on_host_access(Region& region, std::uint64_t offset, bool is_store) {
  if (const Transfer* copy =
          find_transfer(unfinished_transfers(region), offset, 1, is_store, host_code_)) {
    const SourceLine other = user_place(copy->where);
    return reporter_.report(
        {FindingKind::race,
         host_place(),
         {copy->is_store ? phrase::host_races_copy : phrase::host_overwrites_source,
          {{"object", describe_region(region)}, {"work", describe_transfer(*copy, other)}}},
         copy->library_call.empty() ? phrase::wait_for_copy : phrase::wait_for_library,
         other});
  }
  for (const unsigned layer : {History::write, History::strong_write, History::read}) {
    const bool is_input = layer == History::read;
    if (is_input && !is_store) continue;
    const auto [stamp, launch] = find_rival(region, layer, offset, 1, host_code_);
    if (stamp == nullptr) continue;
    // These are made to meet the host's own atomics, which a fault does not tell from other accesses.
    if (is_atomic(stamp->use()) && region.has_system_atomics) continue;
    // The host may poll a volatile flag, and what it reads after that is its own affair.
    if (!is_plain(stamp->use()) && !is_atomic(stamp->use())) {
      return device_.streams.host_waits_for({.streams = {{launch->stream, launch->last_block}}});
    }
    return reporter_.report({FindingKind::race,
                             host_place(),
                             {is_input ? phrase::host_overwrites_input : phrase::host_races_kernel,
                              {{"object", describe_region(region, site_at(stamp->site).variable)},
                               {"kernel", launch->kernel->name},
                               {"place", as_message(place_of(stamp->site))}}},
                             is_input ? phrase::wait_before_overwriting : phrase::wait_for_kernel,
                             place_of(stamp->site)});
  }
}

HostRaceCheck::Rival HostRaceCheck::find_rival(Region& region, unsigned layer, std::uint64_t offset,
                                               std::uint64_t bytes, Observer observer) const {
  stamp_runs(region);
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
const Transfer* HostRaceCheck::find_transfer(std::vector<Transfer>& transfers, std::uint64_t offset,
                                             std::uint64_t bytes, bool is_store,
                                             Observer observer) const {
  for (Transfer& copy : transfers) {
    if (!copy.rows.overlaps(offset, bytes) || !(is_store || copy.is_store) || copy.reported)
      continue;
    if (device_.streams.unfinished(copy.serial, observer) == nullptr) continue;
    copy.reported = true;
    return &copy;
  }
  return nullptr;
}

std::vector<Transfer>& HostRaceCheck::unfinished_transfers(const Region& region) {
  std::vector<Transfer>& transfers = transfers_[region.address];
  std::erase_if(transfers, [&](const Transfer& copy) {
    return device_.streams.unfinished(copy.serial, Observer::host) == nullptr;
  });
  return transfers;
}

bool HostRaceCheck::has_unfinished_results(const Region& region, unsigned layer) const {
  return region.history.has_or_awaits(layer) &&
         device_.streams.unfinished(region.generation, host_code_) != nullptr;
}

}  // namespace wbsim
