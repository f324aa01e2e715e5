#include "capture/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>

#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "support/user_cache.hpp"

namespace workbook {
namespace {

/// The first CUDA with C++20.
constexpr int oldest_cuda = 12;

/// With too old a host compiler, nvcc only warns that it ignores -std=c++20.
constexpr const char* trial_source = R"(#if __cplusplus < 202002L
#error the host compiler does not support C++20
#endif
#include <cmath>
#include <string>
__global__ void kernel() {}
)";

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// A distribution's old nvcc may stand on the path before a newer one of NVIDIA's.
std::vector<std::string> installed_nvccs() {
  std::vector<std::string> found{variable("CUDACXX")};
  if (found[0].empty()) found = {find_program("nvcc").value_or(""), "/usr/local/cuda/bin/nvcc"};
  std::erase_if(found, [](const std::string& path) { return !fs::is_regular_file(path); });
  return found;
}

/// An empty name stands for nvcc's own choice.
std::vector<std::string> host_compilers() {
  if (const std::string chosen = variable("CUDAHOSTCXX"); !chosen.empty()) return {chosen};
  constexpr int newest_gcc = 20;
  constexpr int oldest_gcc = 11;
  std::vector<std::string> found{""};
  for (int version = newest_gcc; version >= oldest_gcc; --version) {
    if (const auto path = find_program(fmt::format("g++-{}", version))) found.push_back(*path);
  }
  return found;
}

/// The first error of a trial compile, if it fails.
std::optional<std::string> refusal(const Toolkit& toolkit, const std::string& host_compiler) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "trial.cu", trial_source);
  Command command{.arguments = {toolkit.nvcc, "-std=c++20", "-c", "trial.cu"},
                  .folder = scratch.path()};
  if (!host_compiler.empty()) command.arguments.push_back("-ccbin=" + host_compiler);
  const Outcome outcome = run(command);
  if (outcome.succeeded()) return std::nullopt;
  for (const std::string& line : split_lines(outcome.err + outcome.out)) {
    const std::size_t at = std::min(line.find("error"), line.find("fatal"));
    if (at != std::string::npos) return line.substr(at, line.find('!', at) - at);
  }
  return std::string(trim(last_lines(outcome.err + outcome.out, 1)));
}

/// A trial takes a second or two, which every command would pay. So a success is remembered, under a
/// name that changes when nvcc or any of the compilers is replaced.
fs::path memory_of(const Toolkit& toolkit, const std::vector<std::string>& compilers) {
  std::string setting = join({toolkit.nvcc, toolkit.version, variable("NVCC_CCBIN"),
                              variable("NVCC_PREPEND_FLAGS"), variable("NVCC_APPEND_FLAGS")},
                             "\n");
  for (const std::string& name : compilers) {
    std::error_code absent;
    const fs::path file = find_program(name.empty() ? "gcc" : name).value_or("");
    setting += fmt::format("\n{} {} {}", name, file.string(),
                           fs::last_write_time(file, absent).time_since_epoch().count());
  }
  return user_cache() / "toolkits" / hash_of(setting);
}

/// Sets the host compiler, or the trouble.
void choose_host_compiler(Toolkit& toolkit) {
  const std::vector<std::string> compilers = host_compilers();
  const fs::path memory = memory_of(toolkit, compilers);
  if (std::ifstream file(memory); std::getline(file, toolkit.host_compiler) && !file.eof()) return;
  std::string first_refusal;
  for (const std::string& compiler : compilers) {
    if (const std::optional<std::string> error = refusal(toolkit, compiler)) {
      if (first_refusal.empty()) first_refusal = *error;
      continue;
    }
    toolkit.host_compiler = compiler;
    std::error_code read_only;  // Then the trial is made each time.
    fs::create_directories(memory.parent_path(), read_only);
    std::ofstream(memory) << compiler << '\n';
    return;
  }
  toolkit.trouble = fmt::format(
      "nvcc {} does not work with {} ({}); install a g++ that it supports, such as g++-12, or name "
      "one in CUDAHOSTCXX",
      toolkit.version, compilers[0].empty() ? "any g++ here" : compilers[0], first_refusal);
}

std::vector<int> architectures_of(const std::string& nvcc) {
  std::vector<int> numbers;
  for (const std::string& line : split_lines(run({{nvcc, "--list-gpu-code"}}).out)) {
    if (line.starts_with("sm_")) numbers.push_back(leading_number(line.substr(3)));
  }
  std::ranges::sort(numbers);
  return numbers;
}

Toolkit examine(const std::string& nvcc) {
  Toolkit toolkit;
  toolkit.nvcc = nvcc;
  toolkit.version = version_after(", V", run({{nvcc, "--version"}}).out);
  if (const int major = leading_number(toolkit.version); major >= 0 && major < oldest_cuda) {
    toolkit.trouble = fmt::format(
        "nvcc {} is too old; install the CUDA Toolkit {}.0 or later, or name its nvcc in CUDACXX",
        toolkit.version, oldest_cuda);
  } else {
    choose_host_compiler(toolkit);
  }
  if (!toolkit.trouble.empty()) return toolkit;
  toolkit.architectures = architectures_of(nvcc);
  const fs::path beside = fs::path(nvcc).replace_filename("compute-sanitizer");
  toolkit.sanitizer = fs::exists(beside) ? beside : find_program("compute-sanitizer").value_or("");
  return toolkit;
}

}  // namespace

Toolkit find_toolkit() {
  Toolkit none;
  for (const std::string& nvcc : installed_nvccs()) {
    Toolkit toolkit = examine(nvcc);
    if (toolkit.trouble.empty()) return toolkit;
    if (none.trouble.empty()) none.trouble = toolkit.trouble;
  }
  if (none.trouble.empty()) none.trouble = nvcc_is_absent;
  return none;
}

std::string misfit(const Toolkit& toolkit, int architecture, int driver_api) {
  const std::vector<int>& known = toolkit.architectures;
  if (!known.empty() && !std::ranges::binary_search(known, architecture)) {
    const bool is_older = architecture < known.front();
    return fmt::format(
        "nvcc {} cannot compile for this GPU, whose compute capability is {}.{}; install {}, and "
        "name its nvcc in CUDACXX",
        toolkit.version, architecture / 10, architecture % 10,
        is_older ? "an older CUDA Toolkit (12.x goes back to 5.0)" : "the newest CUDA Toolkit");
  }
  // A driver runs the programs of every toolkit with its own major version, and of older ones.
  if (const int newest = driver_api / 1000;
      newest > 0 && newest < leading_number(toolkit.version)) {
    return fmt::format(
        "the driver is for CUDA {}.{}, and cannot run what nvcc {} compiles; update the driver{}",
        newest, driver_api % 1000 / 10, toolkit.version,
        newest < oldest_cuda ? "" : fmt::format(", or install the CUDA Toolkit {}.x", newest));
  }
  return "";
}

}  // namespace workbook
