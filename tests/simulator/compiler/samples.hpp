// The compiler's tests start from small modules that are written as clang prints them.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "simulator/compiler/ir/error.hpp"
#include "simulator/compiler/ir/reader.hpp"
#include "simulator/compiler/ir/writer.hpp"

namespace wbsim {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view gpu_layout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";

/// Adds the GPU's layout, and debug information: `!dbg !10` is a function of a.cu and `!dbg !20`
/// one of the library's, `!11` to `!13` are those lines of a.cu, and `!21` is a line of the library.
inline ir::Module sample(std::string_view code) {
  return ir::read_module("target datalayout = \"" + std::string(gpu_layout) + "\"\n" +
                         std::string(code) + R"(
!1 = !DIFile(filename: "a.cu", directory: "")
!2 = !DIFile(filename: "/library/atomics.h", directory: "")
!10 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 10)
!11 = !DILocation(line: 11, scope: !10)
!12 = !DILocation(line: 12, scope: !10)
!13 = !DILocation(line: 13, scope: !10)
!20 = distinct !DISubprogram(name: "atomicCAS", scope: !2, file: !2, line: 20)
!21 = !DILocation(line: 21, scope: !20)
)");
}

constexpr const char* sample_library = "/library/\n";

/// The functions that one calls by name, in order.
inline std::vector<std::string> callees_of(const ir::Function& function) {
  std::vector<std::string> names;
  for (const ir::Instruction& call : function.instructions()) {
    if (!call.callee_name().empty()) names.emplace_back(call.callee_name());
  }
  return names;
}

template <class Action>
std::string compile_error_of(const Action& action) {
  try {
    action();
  } catch (const CompileError& error) {
    return error.what();
  }
  return "";
}

}  // namespace wbsim
