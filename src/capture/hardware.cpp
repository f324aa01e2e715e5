#include "capture/hardware.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// The oldest architecture that the lessons are written for.
constexpr const char* default_architecture = "75";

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

/// Fills in the driver's version and whether the GPU is busy.
void consult_nvml(void* cuda, Hardware& hardware) {
  std::array<char, 96> version{};
  if (void* nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW); nvml && call(nvml, "nvmlInit_v2") == 0) {
    call(nvml, "nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()});
    hardware.busy = other_work(nvml, hardware.gpu);
    call(nvml, "nvmlShutdown");
  }
  int api = 0;
  call(cuda, "cuDriverGetVersion", &api);
  hardware.machine->driver = version[0] != '\0'
                                 ? version.data()
                                 : fmt::format("for CUDA {}.{}", api / 1000, api % 1000 / 10);
}

void find_gpu(Hardware& hardware) {
  constexpr int multiprocessor_count = 16;  // From CUdevice_attribute.
  constexpr int capability_major = 75;
  constexpr int capability_minor = 76;
  void* cuda = dlopen("libcuda.so.1", RTLD_NOW);
  int device = 0;
  if (cuda == nullptr) {
    hardware.obstacle = "no NVIDIA driver is installed";
  } else if (call(cuda, "cuInit", 0U) != 0 || call(cuda, "cuDeviceGet", &device, 0) != 0) {
    hardware.obstacle = "the NVIDIA driver finds no usable GPU";
  } else if (hardware.nvcc.empty()) {
    hardware.obstacle = "there is a GPU, but the CUDA Toolkit's nvcc is not installed";
  }
  if (!hardware.obstacle.empty()) return;

  const auto attribute = [&](int which) {
    int value = 0;
    call(cuda, "cuDeviceGetAttribute", &value, which, device);
    return value;
  };
  std::array<char, 256> name{};
  call(cuda, "cuDeviceGetName", name.data(), int{name.size()}, device);
  std::size_t memory = 0;
  call(cuda, "cuDeviceTotalMem_v2", &memory, device);
  const std::string capability =
      fmt::format("{}.{}", attribute(capability_major), attribute(capability_minor));
  hardware.architecture = replace_all(capability, ".", "");
  hardware.machine = {machine_id(name.data()),         name.data(), Backend::gpu,
                      "CUDA " + hardware.nvcc_version, "",          capability,
                      attribute(multiprocessor_count), memory};
  hardware.gpu = uuid_of(cuda, device);
  consult_nvml(cuda, hardware);
}

std::string word_after(std::string_view label, const std::string& text) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) return "of unknown version";
  const std::size_t begin = at + label.size();
  return text.substr(begin, text.find_first_of(" \n", begin) - begin);
}

std::string find_nvcc() {
  if (const char* chosen = std::getenv("CUDACXX")) return fs::is_regular_file(chosen) ? chosen : "";
  const fs::path nvcc = find_program("nvcc").value_or("/usr/local/cuda/bin/nvcc");
  return fs::is_regular_file(nvcc) ? nvcc : "";
}

Hardware find_toolkit() {
  Hardware hardware;
  hardware.architecture = default_architecture;
  hardware.nvcc = find_nvcc();
  if (hardware.nvcc.empty()) return hardware;
  hardware.nvcc_version = word_after(", V", run({{hardware.nvcc, "--version"}}).out);
  const fs::path beside = fs::path(hardware.nvcc).replace_filename("compute-sanitizer");
  hardware.sanitizer = fs::exists(beside) ? beside : find_program("compute-sanitizer").value_or("");
  return hardware;
}

}  // namespace

Hardware probe_gpu() {
  Hardware hardware = find_toolkit();
  find_gpu(hardware);
  return hardware;
}

Hardware probe_simulator(const fs::path& simcc) {
  Hardware hardware = find_toolkit();
  if (simcc.empty()) {
    hardware.obstacle = "the simulator is not built; `workbook doctor` says what it needs";
  } else {
    const std::string banner = run({{simcc, "--version"}}).out;
    const std::string version = "clang " + word_after("clang version ", banner);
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
