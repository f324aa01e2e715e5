#include "runtime/api/long_launch.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

#include "runtime/api/report.hpp"
#include "runtime/checks/reporter.hpp"
#include "runtime/platform/machine.hpp"
#include "runtime/platform/process.hpp"

namespace wbsim {
namespace {

constexpr double seconds_between_looks = 0.1;
constexpr double seconds_before_progress = 2;
constexpr std::uint64_t mebibyte = 1 << 20;

std::uint64_t memory_limit() {
  const double chosen = std::atof(platform::setting("WORKBOOK_SIM_MEMORY").c_str());
  return chosen >= 1 && chosen < 1e9 ? static_cast<std::uint64_t>(chosen) * mebibyte
                                     : platform::memory_bytes() / 4 * 3;
}

Message as_duration(double seconds) {
  if (seconds < 100) return {phrase::so_many_seconds, {{"count", std::lround(std::ceil(seconds))}}};
  return {phrase::so_many_minutes, {{"count", std::lround(seconds / 60)}}};
}

Message describe_progress(const Launch& launch, std::uint64_t finished_blocks, double elapsed) {
  const messages::Argument kernel{"kernel", launch.kernel.name};
  const double part =
      static_cast<double>(finished_blocks) / static_cast<double>(launch.block_count);
  const Message progress =
      finished_blocks == 0
          ? Message{phrase::launch_in_first_block,
                    {kernel, {"blocks", launch.block_count}, {"time", as_duration(elapsed)}}}
          : Message{phrase::launch_progress,
                    {kernel,
                     {"percent", static_cast<int>(100 * part)},
                     {"time", as_duration(elapsed * (1 - part) / part)}}};
  return is_unchecked() ? progress : Message{phrase::faster_unchecked, {{"progress", progress}}};
}

}  // namespace

void LongLaunchWatch::update(const Launch& launch, std::uint64_t finished_blocks) {
  const double now = platform::seconds();
  if (std::exchange(launch_, launch.first_block) != launch.first_block) began_ = now;
  if (finished_blocks == launch.block_count) hide();
  if (now <= next_look_) return;
  next_look_ = now + seconds_between_looks;

  static const std::uint64_t limit = memory_limit();
  if (!is_unchecked() && platform::resident_bytes() > limit) {
    hide();
    stop_program({phrase::memory_limit_reached,
                  {{"kernel", launch.kernel.name}, {"limit", limit / mebibyte}}});
  }
  if (now - began_ < seconds_before_progress || finished_blocks == launch.block_count) return;
  platform::show_status(in_words(describe_progress(launch, finished_blocks, now - began_)));
  is_shown_ = true;
}

void LongLaunchWatch::hide() {
  if (std::exchange(is_shown_, false)) platform::show_status("");
}

}  // namespace wbsim
