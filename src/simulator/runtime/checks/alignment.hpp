// A CPU loads from any address, so a cast that a GPU would die of would go unnoticed here.
#pragma once

#include <set>

#include "runtime/checks/check.hpp"

namespace wbsim {

class AlignmentCheck final : public Check {
 public:
  using Check::Check;

  static bool take_shortcut(const MemoryAccess& access) {
    return (access.address() & (access.alignment - 1)) == 0;
  }
  void on_access(const MemoryAccess& access) override;

 private:
  std::set<SiteId> reported_;  ///< Spares the other threads the making of a message.
};

}  // namespace wbsim
