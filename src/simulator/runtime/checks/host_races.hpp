// Races between a kernel and the host: a copy in another stream, or host code that uses managed or
// pinned memory without waiting. The right answer would be there here, and not yet on a GPU.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "runtime/checks/check.hpp"
#include "runtime/checks/page_guards.hpp"

namespace wbsim {

/// What a call of the API does to memory.
enum class CallUse { read, write, free };

class HostRaceCheck final : public Check {
 public:
  using Check::Check;

  static bool take_shortcut(const MemoryAccess& access) { return access.region.transfers.empty(); }
  void on_access(const MemoryAccess& access) override;
  void on_first_use(Region& region) override;

  /// A copy or fill in the current stream touches these bytes.
  void on_copy(Region& region, std::uint64_t offset, std::uint64_t bytes, bool is_store) {
    examine_call(region, offset, bytes, is_store ? CallUse::write : CallUse::read);
  }
  void on_free(Region& region) { examine_call(region, 0, region.bytes, CallUse::free); }
  /// A copy or fill has returned without waiting.
  void on_transfer(const Region& region, const Transfer& transfer);
  void on_host_access(Region& region, std::uint64_t offset, bool is_store = false);

  /// While the program's host code runs, memory that unfinished work uses is made to fault. Within
  /// a stream's host function, the observer is that stream.
  void guard_unfinished_work(Observer observer);
  void remove_guards() { guards_.clear(); }
  /// Returns whether the program can try again.
  bool on_guard_fault(Region& region, std::uint64_t offset);

 private:
  struct Rival {
    const Stamp* stamp = nullptr;
    const Work* launch = nullptr;
  };

  void examine_call(Region& region, std::uint64_t offset, std::uint64_t bytes, CallUse use);
  Rival find_rival(Region& region, unsigned layer, std::uint64_t offset, std::uint64_t bytes,
                   Observer observer) const;
  const Transfer* find_transfer(std::vector<Transfer>& transfers, std::uint64_t offset,
                                std::uint64_t bytes, bool is_store, Observer observer) const;
  std::vector<Transfer>& unfinished_transfers(const Region& region);
  bool has_unfinished_results(const Region& region, unsigned layer) const;
  void guard(const Region& region, platform::Forbidden uses);
  void watch(const Region& region);

  // Regions by address, since one may be freed meanwhile.
  std::map<std::uint64_t, std::vector<Transfer>> transfers_;
  std::set<std::uint64_t> watched_;
  PageGuards guards_;
  Observer host_code_ = Observer::host;
};

}  // namespace wbsim
