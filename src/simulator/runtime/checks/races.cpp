#include "runtime/checks/races.hpp"

#include <algorithm>
#include <utility>

#include "runtime/execution/async_copies.hpp"
#include "runtime/memory/stamps.hpp"

namespace wbsim {
namespace {

using Layer = History::Layer;

/// The layers that can hold an access in conflict with this one.
unsigned rival_layers(Use use, const History& history) {
  constexpr unsigned plain_writes = 1U << History::write, plain_reads = 3U << History::read;
  constexpr unsigned strong_writes = 3U << History::strong_write;
  if (use == Use::write || is_volatile_store(use)) return ~0U;
  if (use == Use::poll) return plain_writes;
  if (!writes(use)) return plain_writes | strong_writes;
  return plain_writes | plain_reads | (history.has_rivals_of_atomics ? strong_writes : 0);
}

/// A volatile store is in order where it sets a flag: that is, against what waits for it.
bool conflicts_with_volatile_store(Use store, Use other, bool in_one_block) {
  // Without a fence or a loop that waits, this is the old warp-synchronous style.
  if (other == Use::peek) return store == Use::volatile_write && in_one_block;
  return !synchronizes(other) || other == Use::atomic || other == Use::overwrite;
}

/// Whether two accesses that nothing orders, one of them a write, are a race.
bool conflicts(const Stamp& earlier, const MemoryAccess& access) {
  const Use first = earlier.use(), second = access.use;
  const Block& block = *access.thread.block;
  // The programming guide's atomicCAS loop starts with a plain read, whose value is only a guess.
  const auto is_guess = [](SiteId read) { return site_at(read).has(Site::guess_for_compare); };
  if (first == Use::read && second == Use::compare) return !is_guess(earlier.site);
  if (first == Use::compare && second == Use::read) return !is_guess(access.site);
  if ((first == Use::signal || second == Use::signal) && is_flag(block, access.address())) {
    Stamp flag = earlier;
    if (first == Use::signal) flag.use_bits = static_cast<unsigned>(Use::atomic_store);
    return (is_plain(first) || is_plain(second)) && !is_ordered(flag, access);
  }
  if (is_plain(first) || is_plain(second)) return true;

  const bool in_one_block = earlier.block == block.serial;
  if (is_volatile_store(first)) return conflicts_with_volatile_store(first, second, in_one_block);
  if (is_volatile_store(second)) return conflicts_with_volatile_store(second, first, in_one_block);
  return is_atomic(first) && is_atomic(second) && !in_one_block &&
         (earlier.has_block_scope() || access.has_block_scope);
}

/// A thread that drew the last ticket knows that all other atomics on the counter are over.
bool holds_ticket(const MemoryAccess& access, std::uint64_t cell) {
  const History& history = access.region.history;
  for (const unsigned layer : {Layer::strong_write + 0U, Layer::strong_write + 1U}) {
    if (!history.has(layer)) continue;
    const Stamp& stamp = history.layers[layer][cell];
    if (stamp.use() == Use::ticket && stamp.block == access.thread.block->serial &&
        is_ordered(stamp, access)) {
      return true;
    }
  }
  return false;
}

messages::Phrase<4> race_between(Use write, Use other) {
  const bool is_plain_write = !is_atomic(write);
  if (is_atomic(other))
    return is_plain_write ? phrase::write_races_atomic : phrase::atomic_races_atomic;
  if (writes(other)) return is_plain_write ? phrase::write_races_write : phrase::atomic_races_write;
  return is_plain_write ? phrase::write_races_read : phrase::atomic_races_read;
}

Finding describe_race(const Stamp& earlier, const MemoryAccess& access) {
  const Launch& launch = *access.thread.block->launch;
  // The write comes first in the message: it is nearly always the line to look at.
  Stamp first = stamp_of(access.thread, access.use, access.site), second = earlier;
  if (!writes(first.use())) std::swap(first, second);
  const Message writer = describe_thread(launch, first.block, first.thread);
  const bool is_in_other_kernel = first.block < launch.first_block;
  return {FindingKind::race,
          place_of(first.site),
          {race_between(first.use(), second.use()),
           {{"who", is_in_other_kernel ? writer : in_kernel(launch, writer)},
            {"target", describe_target(access)},
            {"other", is_in_other_kernel ? describe_with_kernel(access.thread)
                                         : describe_thread(launch, second.block, second.thread)},
            {"place", as_message(place_of(second.site))}}},
          {},
          place_of(second.site)};
}

}  // namespace

void RaceCheck::on_first_use(Region& region) {
  History& history = region.history;
  const bool all_is_over = region.generation < region.horizon;
  if (!all_is_over) return stop_deferring(region);
  // What is over for this launch may still race with the host, or with a copy in another stream.
  if (region.is_shared() || !device_.streams.unfinished(region.generation, Observer::host)) {
    history.drop_runs();
  }
  history.layers_in_use = 0;
  history.begin_afresh();
}

void RaceCheck::on_access(const MemoryAccess& access) {
  Region& region = access.region;
  if (region.is_read_only()) return;
  History& history = region.history;
  fit_cells(region, access.offset, access.bytes);

  const auto is_over = [&](const Stamp& stamp) { return is_ordered(stamp, access); };
  Stamp stamp = stamp_of(access.thread, access.use, access.site);
  if (access.has_block_scope) stamp.use_bits += Stamp::to_block_scope;
  history.has_rivals_of_atomics |= access.has_block_scope || is_volatile_store(access.use);
  const unsigned rivals = history.layers_in_use & rival_layers(access.use, history);
  const Layer own = layer_for(access.use);
  const std::uint64_t end = (access.offset + access.bytes) >> history.cell_shift;
  for (std::uint64_t cell = access.offset >> history.cell_shift; cell < end; ++cell) {
    for (unsigned layers = rivals; layers != 0; layers &= layers - 1) {
      const Stamp& earlier = history.layers[std::countr_zero(layers)][cell];
      if (!is_over(earlier) && !judge(earlier, access, cell)) break;
    }
    Stamp& first = stamp_at(region, own, cell);
    const bool replaces_first = own == Layer::write || is_over(first);
    (replaces_first ? first : stamp_at(region, own + 1, cell)) = stamp;
  }
}

/// The rare case that a cell holds a concurrent access. Returns whether to look at further layers.
[[gnu::noinline]] bool RaceCheck::judge(const Stamp& earlier, const MemoryAccess& access,
                                        std::uint64_t cell) {
  if (earlier.block == copy_in_flight) {
    access.thread.block->launch->tell(&Listener::on_unawaited_copy, access, earlier);
    return false;
  }
  if (!conflicts(earlier, access)) return true;
  if (is_atomic(earlier.use()) && !is_atomic(access.use) && holds_ticket(access, cell)) return true;
  const bool repeats_a_store = access.unchanged && writes(earlier.use()) &&
                               !is_atomic(earlier.use()) && !is_atomic(access.use);
  if (!repeats_a_store) {
    note_race(earlier, access);
    return true;
  }
  if (wbsim_counting) access.thread.block->launch->tell(&Listener::on_repeated_store, access);
  if (access.use == Use::write && warned_.insert(access.site).second) {
    reporter_.warn({WarningKind::same_value,
                    place_of(access.site),
                    {phrase::same_value_stored,
                     {{"kernel", access.thread.block->launch->kernel.name},
                      {"target", describe_target(access)}}},
                    phrase::let_one_thread_store});
  }
  return false;
}

void RaceCheck::note_race(const Stamp& earlier, const MemoryAccess& access) {
  const Launch& launch = *access.thread.block->launch;
  Sighting& sighting = raced_pairs_[std::uint64_t{earlier.site} << 32 | access.site];
  if (sighting.launch == 0) sighting.race = race_between_lines(earlier, access);
  if (std::exchange(sighting.launch, launch.first_block) != launch.first_block) {
    launch.tell(&Listener::on_race, access, earlier);
  }
  if (sighting.race >= reported_) races_[sighting.race].facts.add(earlier, access);
}

std::size_t RaceCheck::race_between_lines(const Stamp& earlier, const MemoryAccess& access) {
  Finding found = describe_race(earlier, access);
  const auto known = std::ranges::find_if(races_, [&](const Race& race) {
    return std::minmax(race.finding.place, race.finding.other) ==
           std::minmax(found.place, found.other);
  });
  const std::size_t index = known - races_.begin();
  if (known == races_.end()) races_.push_back({std::move(found)});
  return index;
}

void RaceCheck::report_found() {
  for (; reported_ < races_.size(); ++reported_) {
    auto& [finding, facts] = races_[reported_];
    finding.advice = facts.advice(finding.place == finding.other);
    reporter_.report(finding);
  }
}

}  // namespace wbsim
