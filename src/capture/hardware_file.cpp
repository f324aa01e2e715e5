#include "capture/hardware_file.hpp"

#include "capture/toolkit.hpp"
#include "record/format.hpp"

namespace workbook {
namespace {

Hardware read_hardware(const Json& json) {
  const Json& machine = json.at("machine");
  return {machine.is_null() ? std::nullopt : std::optional(read_machine(machine)),
          json.at("obstacle"), json.at("nvcc"), json.at("nvcc_version"), json.at("sanitizer"),
          json.at("architecture"), json.at("gpu"), json.at("busy"), json.at("launcher"),
          // A build folder of an earlier release lacks these.
          json.value("why_no_nvcc", nvcc_is_absent), json.value("host_compiler", ""),
          json.value("is_exclusive", false)};
}

}  // namespace

std::string hardware_text(const Hardware& hardware) {
  return to_text({{"machine", hardware.machine ? json_of(*hardware.machine) : Json()},
                  {"obstacle", hardware.obstacle},
                  {"nvcc", hardware.nvcc},
                  {"nvcc_version", hardware.nvcc_version},
                  {"sanitizer", hardware.sanitizer},
                  {"architecture", hardware.architecture},
                  {"gpu", hardware.gpu},
                  {"busy", hardware.busy},
                  {"launcher", hardware.launcher},
                  {"why_no_nvcc", hardware.why_no_nvcc},
                  {"host_compiler", hardware.host_compiler},
                  {"is_exclusive", hardware.is_exclusive}});
}

std::optional<Hardware> parse_hardware(const std::string& text) {
  const std::size_t begin = text.rfind('{', text.rfind("\"machine\""));
  if (begin == std::string::npos) return std::nullopt;
  try {
    return read_hardware(Json::parse(text.substr(begin)));
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool save_hardware(const fs::path& build, Hardware hardware) {
  // A change reruns every lesson, so leave out what differs from one probe to the next.
  hardware.busy.clear();
  if (!hardware.launcher.empty()) hardware.gpu.clear();
  return update_file(build / "hardware.json", hardware_text(hardware));
}

Hardware load_hardware(const fs::path& build) {
  return read_json_as(build / "hardware.json", read_hardware);
}

}  // namespace workbook
