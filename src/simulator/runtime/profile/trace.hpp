// Records which thread touched which element, for lessons and exercises that draw it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/execution/listener.hpp"
#include "runtime/profile/log_limit.hpp"
#include "simulator/profile.hpp"

namespace wbsim {

class Tracer final : public Listener {
 public:
  /// A range of device memory, or every shared variable of one name.
  struct Subject {
    Located start = {};
    std::uint64_t bytes = 0;
    std::string shared_name = {};
  };

  void begin(Subject subject);
  std::vector<Access> end();
  bool is_on() const { return subject_.has_value(); }
  const LogLimit& limit() const { return limit_; }

  void on_access(const MemoryAccess& access) override;

 private:
  std::optional<Subject> subject_;
  std::vector<Access> accesses_;
  LogLimit limit_;
};

}  // namespace wbsim
