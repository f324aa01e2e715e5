#include "capture/hardware.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "capture/toolkit.hpp"
#include "messages/run_phrases.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// The oldest architecture that the lessons are written for.
constexpr int oldest_architecture = 75;

/// Calls a function of the driver's or NVML's C interface, in which 0 is success.
template <class... Arguments>
int call(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr ? function(arguments...) : -1;
}

/// As NVML spells it.
std::string uuid_of(void* cuda, int device) {
  std::array<unsigned char, 16> bytes{};
  call(cuda, "cuDeviceGetUuid", bytes.data(), device);
  std::string uuid = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const bool opens_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    uuid += fmt::format("{}{:02x}", opens_group ? "-" : "", bytes[i]);
  }
  return uuid;
}

/// In a container NVML lists no process of others, but still shows their load.
std::string other_work(void* nvml, const std::string& uuid) {
  constexpr unsigned idle_percent = 5;
  void* device = nullptr;
  if (call(nvml, "nvmlDeviceGetHandleByUUID", uuid.c_str(), &device) != 0) return "";
  unsigned programs = 0;
  call(nvml, "nvmlDeviceGetComputeRunningProcesses_v3", device, &programs, nullptr);
  if (programs > 0) return fmt::format("other programs are using it ({})", programs);
  std::array<unsigned, 2> percent{};  // Of the multiprocessors, then of the memory.
  call(nvml, "nvmlDeviceGetUtilizationRates", device, percent.data());
  return percent[0] > idle_percent ? fmt::format("it is {}% loaded", percent[0]) : "";
}

/// Null if it is not there. The caller ends its use with nvmlShutdown.
void* start_nvml() {
  void* nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return nvml != nullptr && call(nvml, "nvmlInit_v2") == 0 ? nvml : nullptr;
}

/// Fills in the driver's version and whether the GPU is busy.
void consult_nvml(int api, Hardware& hardware) {
  std::array<char, 96> version{};
  if (void* nvml = start_nvml()) {
    call(nvml, "nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()});
    hardware.busy = other_work(nvml, hardware.gpu);
    call(nvml, "nvmlShutdown");
  }
  hardware.machine->driver = version[0] != '\0'
                                 ? version.data()
                                 : fmt::format("for CUDA {}.{}", api / 1000, api % 1000 / 10);
}

void find_gpu(const Toolkit& toolkit, Hardware& hardware) {
  constexpr int multiprocessor_count = 16;  // From CUdevice_attribute.
  constexpr int compute_mode = 20;
  constexpr int capability_major = 75;
  constexpr int capability_minor = 76;
  constexpr int prohibited = 2;  // From CUcomputemode.
  constexpr int exclusive_process = 3;
  void* cuda = dlopen("libcuda.so.1", RTLD_NOW);
  int device = 0;
  if (cuda == nullptr) {
    hardware.obstacle = messages::in_english(messages::phrase::driver_is_absent);
  } else if (call(cuda, "cuInit", 0U) != 0 || call(cuda, "cuDeviceGet", &device, 0) != 0) {
    hardware.obstacle = messages::in_english(messages::phrase::driver_finds_no_gpu);
  } else if (toolkit.trouble == nvcc_is_absent) {
    hardware.obstacle = messages::in_english(messages::phrase::gpu_lacks_nvcc);
  } else if (toolkit.nvcc.empty()) {
    hardware.obstacle = toolkit.trouble;
  }
  if (!hardware.obstacle.empty()) return;

  const auto attribute = [&](int which) {
    int value = 0;
    call(cuda, "cuDeviceGetAttribute", &value, which, device);
    return value;
  };
  const int architecture = attribute(capability_major) * 10 + attribute(capability_minor);
  int api = 0;
  call(cuda, "cuDriverGetVersion", &api);
  hardware.obstacle = attribute(compute_mode) == prohibited
                          ? "the GPU's compute mode allows no programs; root can change that with "
                            "nvidia-smi -c DEFAULT"
                          : misfit(toolkit, architecture, api);
  if (!hardware.obstacle.empty()) return;

  std::array<char, 256> name{};
  call(cuda, "cuDeviceGetName", name.data(), int{name.size()}, device);
  std::size_t memory = 0;
  call(cuda, "cuDeviceTotalMem_v2", &memory, device);
  const std::string capability = fmt::format("{}.{}", architecture / 10, architecture % 10);
  hardware.architecture = std::to_string(architecture);
  hardware.machine = {machine_id(name.data()),         name.data(), Backend::gpu,
                      "CUDA " + hardware.nvcc_version, "",          capability,
                      attribute(multiprocessor_count), memory};
  hardware.gpu = uuid_of(cuda, device);
  hardware.is_exclusive = attribute(compute_mode) == exclusive_process;
  consult_nvml(api, hardware);
}

/// With no GPU yet. Then nvcc compiles for the oldest one that both it and the lessons support.
Hardware with_toolkit(const Toolkit& toolkit) {
  const auto oldest = std::ranges::lower_bound(toolkit.architectures, oldest_architecture);
  Hardware hardware;
  hardware.architecture =
      std::to_string(oldest == toolkit.architectures.end() ? oldest_architecture : *oldest);
  hardware.nvcc = toolkit.nvcc;
  hardware.nvcc_version = toolkit.version;
  hardware.sanitizer = toolkit.sanitizer;
  hardware.why_no_nvcc = toolkit.trouble;
  hardware.host_compiler = toolkit.host_compiler;
  return hardware;
}

}  // namespace

std::vector<std::string> nvcc_command(const Hardware& hardware) {
  if (hardware.host_compiler.empty()) return {hardware.nvcc};
  return {hardware.nvcc, "-ccbin=" + hardware.host_compiler};
}

std::size_t free_gpu_memory(const Hardware& hardware) {
  void* nvml = start_nvml();
  if (nvml == nullptr) return 0;
  struct {
    unsigned long long total, free, used;
  } memory{};
  void* device = nullptr;
  if (call(nvml, "nvmlDeviceGetHandleByUUID", hardware.gpu.c_str(), &device) == 0) {
    call(nvml, "nvmlDeviceGetMemoryInfo", device, &memory);
  }
  call(nvml, "nvmlShutdown");
  return memory.free;
}

std::string obstacle_in_words(const Hardware& hardware) {
  using namespace messages::phrase;
  for (const auto usual : {driver_is_absent, driver_finds_no_gpu, gpu_lacks_nvcc}) {
    if (hardware.obstacle == messages::in_english(usual)) return messages::in_words(usual);
  }
  return hardware.obstacle;
}

Hardware probe_gpu() {
  const Toolkit toolkit = find_toolkit();
  Hardware hardware = with_toolkit(toolkit);
  find_gpu(toolkit, hardware);
  return hardware;
}

Hardware probe_simulator(const fs::path& simcc) {
  Hardware hardware = with_toolkit(find_toolkit());
  if (simcc.empty()) {
    hardware.obstacle = "the simulator is not built; `workbook doctor` says what it needs";
  } else {
    const std::string banner = run({{simcc, "--version"}}).out;
    const std::string version = "clang " + version_after("clang version ", banner);
    hardware.machine = {"simulator", "CPU simulator", Backend::sim, version};
  }
  return hardware;
}

void use_device(std::size_t number) {
  std::string device = std::to_string(number);
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    const std::vector<std::string> devices = split(visible, ",");
    if (number >= devices.size()) {
      throw Error(fmt::format("there is no device {}: CUDA_VISIBLE_DEVICES lists only {}", number,
                              devices.size()));
    }
    device = devices[number];
  } else {
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
  }
  setenv("CUDA_VISIBLE_DEVICES", device.c_str(), 1);
}

}  // namespace workbook
