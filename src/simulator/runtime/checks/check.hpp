// A check hears what a launch does, keeps whatever state it needs, and reports. It changes nothing
// that the program can see. checks.hpp lists them.
#pragma once

#include "runtime/checks/describe.hpp"
#include "runtime/checks/reporter.hpp"
#include "runtime/execution/device.hpp"
#include "runtime/execution/listener.hpp"
#include "runtime/execution/sites.hpp"

namespace wbsim {

class Check : public Listener {
 public:
  struct Context {
    Device& device;
    Reporter& reporter;
  };

  explicit Check(const Context& context) : device_(context.device), reporter_(context.reporter) {
    device_.listeners.push_back(this);
  }

 protected:
  Device& device_;
  Reporter& reporter_;
};

}  // namespace wbsim
