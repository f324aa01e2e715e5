/// @file
/// Times in milliseconds, as the median of repeated runs after a warm-up. Under a sanitizer or the
/// simulator the work runs once and its time is unmeasured.
#pragma once

#include <chrono>
#include <vector>

#include <wb/cuda_call.cuh>
#include <wb/measurement.hpp>

namespace wb {

/// How often timed work is run.
struct Repeats {
  int warm_ups = 2;  ///< Runs whose time is thrown away.
  int samples = 15;  ///< Runs that count.
};

namespace detail {

// A program that reads one of the simulator's clocks is marked as having meaningless times. Ours
// are unmeasured there anyway, so they leave the clocks alone.
inline bool has_real_clocks() {
  return this_run() != Run::simulated;
}

class Event {
 public:
  Event() { WB_CUDA(cudaEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { cudaEventDestroy(event_); }

  void record() { WB_CUDA(cudaEventRecord(event_)); }

  float milliseconds_since(const Event& start) const {
    float milliseconds = 0;
    if (!has_real_clocks()) return milliseconds;
    WB_CUDA(cudaEventElapsedTime(&milliseconds, start.event_, event_));
    return milliseconds;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

template <class TimeOnce>
Measurement sample(Repeats repeats, TimeOnce time_once) {
  if (this_run() != Run::full) repeats = {.warm_ups = 0, .samples = 1};
  for (int i = 0; i < repeats.warm_ups; ++i) time_once();
  std::vector<double> samples;
  for (int i = 0; i < repeats.samples; ++i) samples.push_back(time_once());
  return on_gpu(samples);
}

}  // namespace detail

/// Times the device's `work` between two events on the default stream. `prepare` runs before each
/// repeat and is not timed: use it to restore input that `work` overwrites.
template <class Prepare, class Work>
Measurement time_prepared_ms(Prepare prepare, Work work, Repeats repeats = {},
                             detail::Caller caller = detail::Caller::here()) {
  detail::Event start;
  detail::Event stop;
  return detail::sample(repeats, [&] {
    prepare();
    start.record();
    work();
    stop.record();
    sync(caller);
    return stop.milliseconds_since(start);
  });
}

/// Times the device's `work` between two events on the default stream.
template <class Work>
Measurement time_ms(Work work, Repeats repeats = {},
                    detail::Caller caller = detail::Caller::here()) {
  return time_prepared_ms([] {}, work, repeats, caller);
}

/// Times `work` on the host's clock, until the device has finished whatever it started.
template <class Work>
Measurement wall_time_ms(Work work, Repeats repeats = {.warm_ups = 1, .samples = 5},
                         detail::Caller caller = detail::Caller::here()) {
  using Clock = std::chrono::steady_clock;
  const auto now = [] { return detail::has_real_clocks() ? Clock::now() : Clock::time_point(); };
  sync(caller);
  return detail::sample(repeats, [&] {
    const Clock::time_point start = now();
    work();
    sync(caller);
    return std::chrono::duration<double, std::milli>(now() - start).count();
  });
}

}  // namespace wb
