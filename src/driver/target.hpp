// Where lessons run: on which back end, and here or through a launcher such as Slurm's srun. The
// launcher is given whole steps, so time in a queue counts against no lesson's limit.
#pragma once

#include <string>
#include <vector>

#include "capture/build_config.hpp"

namespace workbook {

struct Target {
  Backend backend;
  Hardware hardware;
  int jobs = 0;  ///< How many steps a launcher is given at a time.
};

Hardware probe(Backend backend);

/// Resolves auto, gpu or sim, and says which it took and why. Throws if that one cannot run.
Target choose_target(WantedBackend wanted, const std::vector<std::string>& launcher = {});

/// Splits a command as a shell would, quotes included, but runs nothing.
std::vector<std::string> read_launcher(const std::string& command);

/// Runs `workbook step WORD...` through the build's launcher, and returns its exit code.
int launch_step(const BuildConfig& config, const std::vector<std::string>& words);

/// The configuration as the compute node that we are on has it. Throws if its GPU is of another model.
BuildConfig on_this_node(BuildConfig config);

}  // namespace workbook
