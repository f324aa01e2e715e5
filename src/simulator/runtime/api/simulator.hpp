// All the state of a simulated program's runtime, as one object. The entry points in this folder
// find it here and hand its parts down; nothing in the other folders knows of it.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>

#include "messages/catalogue_file.hpp"
#include "runtime/api/device_output.hpp"
#include "runtime/api/failures.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/api/long_launch.hpp"
#include "runtime/api/pools.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/api/settings.hpp"
#include "runtime/checks/checks.hpp"
#include "runtime/memory/far_pointers.hpp"
#include "runtime/profile/audit.hpp"
#include "runtime/profile/profiler.hpp"
#include "runtime/profile/trace.hpp"
#include "runtime/replay/recorder.hpp"
#include "runtime/unchecked/grid_runner.hpp"

namespace wbsim {

struct Simulator {
  Simulator();

  /// Stands in for memory that may not be touched: reads give zeros, and writes are lost.
  std::byte* sink(std::uint64_t bytes);

  /// True if it warned: the log dropped events, and no kernel hung or died, which would explain that.
  bool warn_if_overflowed(const LogLimit& limit);

  messages::Speaking speaking{messages::inherited_catalogue()};
  Reporter reporter;
  Device device;
  Checks checks{{device, reporter}};
  FarPointers far_pointers;
  Profiler profiler;
  Tracer tracer;
  Audit audit;
  replay::Recorder recorder{profiler};
  bool skips_launches = false;  ///< For a judge who wants to know what the host does alone.
  Tally tally_at_begin;         ///< Of the program's own profile.
  bool profiles_whole_program = false;
  LongLaunchWatch long_launch;
  std::optional<GridRunner> grid_runner;  ///< Only in an unchecked program.
  std::mutex among_cores;                 ///< Held while device code changes anything here.

  std::recursive_mutex lock;  ///< Held for each call of the API.
  Registry registry;
  Handles handles;
  Pools pools;
  Failures failures;
  DeviceOutput output;
  Settings settings;
  std::atomic<bool> clock_was_read = false;

 private:
  Zeroed<std::byte> sink_;
};

/// The program's static constructors and destructors may both call the runtime, so this is made
/// before them (lifetime.cpp) and never destroyed.
union SimulatorStorage {
  constexpr SimulatorStorage() : unmade() {}
  ~SimulatorStorage() {}

  char unmade;
  Simulator simulator;
};
extern SimulatorStorage simulator_storage;

inline Simulator& simulator() {
  return simulator_storage.simulator;
}

}  // namespace wbsim
