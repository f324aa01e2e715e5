#include "driver/exercise_toolchain.hpp"

#include "capture/hardware.hpp"
#include "driver/installation.hpp"
#include "support/error.hpp"

namespace workbook {

Toolchain exercise_toolchain(const Course& course, WantedBackend backend) {
  const fs::path& simcc = installation().simcc;
  Toolchain toolchain{
      true, "the simulator", {simcc}, installation().library, course.root / "build/exercises"};
  if (backend == Backend::sim && simcc.empty()) throw Error(probe_simulator(simcc).obstacle);
  if (backend == Backend::gpu || simcc.empty()) {
    const Hardware hardware = probe_gpu();
    if (!hardware.machine) {
      throw Error(backend == Backend::gpu ? "cannot use a GPU: " + hardware.obstacle
                                          : probe_simulator(simcc).obstacle);
    }
    toolchain.simulated = false;
    toolchain.machine = hardware.machine->name;
    toolchain.compiler = {hardware.nvcc, "-arch=sm_" + hardware.architecture};
  }
  toolchain.compiler.emplace_back("-std=c++20");
  toolchain.compiler.insert(toolchain.compiler.end(), course.flags.begin(), course.flags.end());
  return toolchain;
}

}  // namespace workbook
