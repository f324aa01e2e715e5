// Answers as the driver and NVML would, so that the GPU back end's own logic can be tested where
// there is no GPU. It runs no kernel. Variables named MOCK_* describe the card.
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr std::size_t mebibyte = 1 << 20;

int setting(const char* name, int otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::atoi(value) : otherwise;
}

std::size_t total_bytes() {
  return setting("MOCK_MEMORY_MIB", 16384) * mebibyte;
}

}  // namespace

extern "C" {

int cuInit(unsigned /*flags*/) {
  return 0;
}

int cuDriverGetVersion(int* version) {
  *version = setting("MOCK_DRIVER", 99000);
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, static_cast<std::size_t>(size), "NVIDIA Mock Card");
  return 0;
}

/// A GPU's lock files are named after this, and all users of a computer share them.
int cuDeviceGetUuid(unsigned char* bytes, int /*device*/) {
  const uid_t user = getuid();
  std::memcpy(bytes, &user, sizeof user);
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  *bytes = total_bytes();
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  constexpr int compute_mode = 20;
  constexpr int capability_major = 75;
  constexpr int capability_minor = 76;
  const int architecture = setting("MOCK_ARCHITECTURE", 86);
  *value = 6;
  if (attribute == compute_mode) *value = setting("MOCK_COMPUTE_MODE", 0);
  if (attribute == capability_major) *value = architecture / 10;
  if (attribute == capability_minor) *value = architecture % 10;
  return 0;
}

int nvmlInit_v2() {
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* /*uuid*/, void** /*device*/) {
  return 0;
}

/// Total, free and used.
int nvmlDeviceGetMemoryInfo(void* /*device*/, unsigned long long* bytes) {
  bytes[0] = total_bytes();
  bytes[2] = setting("MOCK_USED_MIB", 0) * mebibyte;
  bytes[1] = bytes[0] - bytes[2];
  return 0;
}
}
