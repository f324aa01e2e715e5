#include "driver/target.hpp"

#include <fmt/format.h>
#include <wordexp.h>

#include "capture/hardware_file.hpp"
#include "driver/installation.hpp"
#include "judge/words.hpp"
#include "messages/run_phrases.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

Command step_through(const std::vector<std::string>& launcher,
                     const std::vector<std::string>& words) {
  Command command{launcher};
  command.arguments.insert(command.arguments.end(), {installation().program, "step"});
  command.arguments.insert(command.arguments.end(), words.begin(), words.end());
  command.on_err = to_stderr;
  return command;
}

Hardware probe_through(const std::vector<std::string>& launcher, Backend backend) {
  if (launcher.empty()) return probe(backend);
  const Command command = step_through(launcher, {"describe", name_of(backend)});
  const Outcome outcome = run(command);
  std::optional<Hardware> hardware = parse_hardware(outcome.out);
  if (!outcome.succeeded() || !hardware) {
    throw Error("the launcher `" + join(launcher, " ") + "` did not run the hardware probe: it " +
                describe(outcome, command));
  }
  hardware->launcher = launcher;
  return *hardware;
}

}  // namespace

Hardware probe(Backend backend) {
  return backend == Backend::gpu ? probe_gpu() : probe_simulator(installation().simcc);
}

Target choose_target(WantedBackend wanted, const std::vector<std::string>& launcher) {
  std::string why = "as asked";
  Message notice = phrase::using_simulator_as_asked;
  if (wanted != Backend::sim) {
    const Hardware gpu = probe_through(launcher, Backend::gpu);
    if (gpu.machine) {
      fmt::print(stderr, "{}\n", in_words({phrase::using_gpu, {{"name", gpu.machine->name}}}));
      if (gpu.nvcc_version.starts_with("12.0.")) {
        to_stderr(
            "warning: nvcc 12.0 drops the designated initialisers that follow a skipped member, so "
            "charts lose their labels and captions; record with 12.1 or later\n");
      }
      if (!gpu.busy.empty()) {
        fmt::print(stderr, "warning: the GPU is busy, which may spoil timings: {}\n", gpu.busy);
      }
      return {Backend::gpu, gpu};
    }
    const messages::Argument obstacle{"obstacle", obstacle_in_words(gpu)};
    if (wanted == Backend::gpu) throw Error(in_words({phrase::gpu_is_unusable, {obstacle}}));
    notice = {phrase::using_simulator_instead, {obstacle}};
    why = "because " + gpu.obstacle;
  }
  const Hardware simulator = probe_through(launcher, Backend::sim);
  if (!simulator.machine)
    throw Error("cannot use the simulator " + why + ": " + simulator.obstacle);
  fmt::print(stderr, "{}\n", in_words(notice));
  return {Backend::sim, simulator};
}

std::vector<std::string> read_launcher(const std::string& command) {
  wordexp_t words{};
  if (wordexp(command.c_str(), &words, WRDE_NOCMD | WRDE_UNDEF) != 0) {
    throw Error("the launcher must be one command with its options; put anything more in a script");
  }
  std::vector<std::string> launcher(words.we_wordv, words.we_wordv + words.we_wordc);
  wordfree(&words);
  // The steps run in the build folder.
  if (!launcher.empty() && launcher[0].find('/') != std::string::npos) {
    launcher[0] = fs::absolute(launcher[0]);
  }
  return launcher;
}

int launch_step(const BuildConfig& config, const std::vector<std::string>& words) {
  Command command = step_through(config.hardware.launcher, words);
  command.on_out = to_stdout;
  const Outcome outcome = run(command);
  return outcome.end == Outcome::End::exited ? outcome.code : static_cast<int>(Exit::failed);
}

BuildConfig on_this_node(BuildConfig config) {
  Hardware here = probe(config.backend);
  const Machine& wanted = config.hardware.machine.value();
  if (!here.machine || here.machine->name != wanted.name) {
    throw Error("the launcher first gave us " + wanted.name + ", but now " +
                (here.machine ? here.machine->name : here.obstacle) +
                "; make it ask for one model of GPU");
  }
  here.machine->id = wanted.id;
  config.hardware = here;
  return config;
}

}  // namespace workbook
