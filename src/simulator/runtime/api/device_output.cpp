#include "runtime/api/device_output.hpp"

#include <utility>

#include "runtime/execution/sites.hpp"
#include "runtime/platform/process.hpp"

namespace wbsim {

int DeviceOutput::release(const Thread& thread) {
  const Printed printed = std::move(held_.extract(&thread).mapped());
  if (text_.empty()) first_site_ = calling_site(thread.frame);
  text_ += printed.text;
  return printed.argument_count;
}

void DeviceOutput::flush() {
  platform::print(std::exchange(text_, {}));
  platform::print_error(std::exchange(assertions_, {}));
}

void DeviceOutput::warn_of_loss(Reporter& reporter) const {
  platform::print_error(assertions_);
  if (!text_.empty()) reporter.warn(place_of(first_site_), phrase::output_is_lost);
}

}  // namespace wbsim
