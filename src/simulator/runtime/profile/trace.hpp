// Records which thread touched which element, for lessons and exercises that draw it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/execution/listener.hpp"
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

  void on_access(const MemoryAccess& access) override;

 private:
  std::optional<Subject> subject_;
  std::vector<Access> accesses_;
};

}  // namespace wbsim
