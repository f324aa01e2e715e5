// The driver is loaded at run time, so that the workbook builds and starts without CUDA.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "support/files.hpp"

namespace workbook {

/// What one back end has to work with here.
struct Hardware {
  std::optional<Machine> machine;
  std::string obstacle;  ///< Why there is no machine.
  std::string nvcc;      ///< Empty if none is usable, like the sanitizer.
  std::string nvcc_version;
  std::string sanitizer;
  std::string architecture;  ///< What nvcc compiles for, such as "90".
  std::string gpu{};         ///< Tells this card from others of its model. No record holds it.
  std::string busy{};        ///< What else the GPU was doing. A build folder does not keep it.
  std::vector<std::string>
      launcher{};  ///< The command that reaches the machine, if it is elsewhere.
  std::string why_no_nvcc{};
  std::string host_compiler{};  ///< Empty if nvcc's own choice works.
  bool is_exclusive = false;    ///< The GPU takes one process at a time.
};

/// The command that runs nvcc, with its host compiler.
std::vector<std::string> nvcc_command(const Hardware& hardware);

/// Now, in bytes; 0 if the driver does not tell.
std::size_t free_gpu_memory(const Hardware& hardware);

Hardware probe_gpu();

/// `simcc` is the simulator's compiler, or empty if it was not built.
Hardware probe_simulator(const fs::path& simcc);

/// Hides all GPUs but one from this process and its children. They are numbered as nvidia-smi does,
/// or by their place in CUDA_VISIBLE_DEVICES if that is set.
void use_device(std::size_t number);

/// The obstacle is kept in English, since a build folder stores it. This translates the usual ones.
std::string obstacle_in_words(const Hardware& hardware);

}  // namespace workbook
