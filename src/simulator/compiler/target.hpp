// The machine that a program is built for. The stages are the same for both; what differs is these
// flags, and what follows from the width of a pointer, which the passes read from the IR.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace wbsim {

using Arguments = std::vector<std::string>;

/// By default, the Linux machine that this compiler runs on.
struct Target {
  Arguments front_end_flags{};  ///< For both sides.
  Arguments host_flags{};
  Arguments back_end_flags{"-fPIE"};
  /// The runtime checks for unreported errors at exit even if the program calls nothing in it.
  Arguments link_flags{"-pthread", "-Wl,-u,wbsim_start"};
  Arguments libraries{};  ///< Last on the link line.
  int long_double_bits = std::numeric_limits<long double>::digits == 64 ? 80 : 128;
  bool has_narrow_long = false;
  /// Whether the system can tell the runtime of a fault and of the calls that led to it. If not,
  /// host code must do both: see passes/host_watch.hpp.
  bool has_faults = true;
};

/// wasm32, linked by wasm-ld and run by src/web/system. Below `root` lie emscripten's `include`,
/// clang's `lib/clang/23`, and the libraries in `lib/wasm`.
Target web_target(const std::string& root);

/// What wasm-ld needs for any program that src/web/system is to run, with the simulator or without.
Arguments web_link_flags();

}  // namespace wbsim
