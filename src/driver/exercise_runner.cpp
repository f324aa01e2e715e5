#include "driver/exercise_runner.hpp"

#include "capture/gpu_places.hpp"
#include "capture/hardware.hpp"
#include "driver/installation.hpp"
#include "messages/run_phrases.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {

Toolchain exercise_toolchain(const Course& course, WantedBackend backend) {
  const fs::path& simcc = installation().simcc;
  Toolchain toolchain{std::nullopt, {simcc}, installation().library, exercise_build_folder(course)};
  if (backend == Backend::sim && simcc.empty()) throw Error(probe_simulator(simcc).obstacle);
  if (backend == Backend::gpu || simcc.empty()) {
    const Hardware hardware = probe_gpu();
    if (!hardware.machine) {
      throw Error(backend == Backend::gpu ? in_words({phrase::gpu_is_unusable,
                                                      {{"obstacle", obstacle_in_words(hardware)}}})
                                          : probe_simulator(simcc).obstacle);
    }
    toolchain.gpu = hardware.machine->name;
    toolchain.compiler = nvcc_command(hardware);
    toolchain.compiler.push_back("-arch=sm_" + hardware.architecture);
    toolchain.capability = leading_number(hardware.architecture);
    if (hardware.is_exclusive) toolchain.turn = gpu_lock_file(hardware);
  }
  toolchain.compiler.emplace_back("-std=c++20");
  toolchain.compiler.insert(toolchain.compiler.end(), course.flags.begin(), course.flags.end());
  return toolchain;
}

ProcessRunner exercise_runner(const Course& course, WantedBackend backend) {
  return ProcessRunner(exercise_toolchain(course, backend));
}

}  // namespace workbook
