// That nvcc is installed says little: it may be too old for the lessons, refuse the system's g++, or
// not know the card. Each of those would otherwise show only as a fatal error in the first compile.
#pragma once

#include <string>
#include <vector>

namespace workbook {

constexpr const char* nvcc_is_absent = "nvcc is not installed";

/// A CUDA Toolkit that has compiled C++20 on this computer, or the reason why there is none.
struct Toolkit {
  std::string nvcc;  ///< Empty if there is a `trouble`.
  std::string trouble;
  std::string version;
  std::string host_compiler;       ///< Empty if nvcc's own choice works.
  std::string sanitizer;           ///< Empty if not installed.
  std::vector<int> architectures;  ///< Ascending, such as 75 and 90.
};

/// Takes CUDACXX and CUDAHOSTCXX if they are set, and otherwise searches.
Toolkit find_toolkit();

/// Why the toolkit's programs cannot run on such a card, with the cure. Empty if they can.
/// `driver_api` is the newest CUDA that the driver supports, such as 12040; 0 if it is not known.
std::string misfit(const Toolkit& toolkit, int architecture, int driver_api);

}  // namespace workbook
