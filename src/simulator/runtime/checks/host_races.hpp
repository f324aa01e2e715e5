// Races between a kernel and the host: a copy in another stream, or host code that uses managed or
// pinned memory without waiting. The right answer would be there here, and not yet on a GPU.
#pragma once

#include <cstdint>
#include <set>

#include "runtime/checks/check.hpp"

namespace wbsim {

class HostRaceCheck final : public Check {
 public:
  using Check::Check;

  static bool take_shortcut(const MemoryAccess& access) { return access.region.transfers.empty(); }
  void on_access(const MemoryAccess& access) override;
  void on_first_use(Region& region) override;

  /// A copy or fill in the current stream touches these bytes.
  void on_copy(const Region& region, std::uint64_t offset, std::uint64_t bytes, bool is_store);
  /// A cudaMemcpyAsync has entered the current stream. A side that is pageable has no region.
  void on_transfer(Located to, Located from, std::uint64_t bytes);
  void on_host_access(Region& region, std::uint64_t offset);

  /// Between calls of the runtime, results that the host has not waited for are made to fault.
  void guard_unfinished_results();
  void unguard_results() const;

 private:
  struct Rival {
    const Stamp* stamp = nullptr;
    const Work* launch = nullptr;
  };

  Rival find_rival(const Region& region, unsigned layer, std::uint64_t offset, std::uint64_t bytes,
                   Observer observer) const;
  const Transfer* find_transfer(Region& region, std::uint64_t offset, std::uint64_t bytes,
                                bool is_store, Observer observer) const;
  void forget_finished_transfers(Region& region) const;
  bool has_unfinished_results(Region& region) const;
  void watch(const Region& region);
  void set_guards(bool guarded) const;

  std::set<std::uint64_t> watched_;  ///< Regions by address, since one may be freed meanwhile.
};

}  // namespace wbsim
