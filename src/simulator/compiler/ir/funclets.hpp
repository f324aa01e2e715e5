// With WebAssembly's exceptions, each handler and clean-up is a funclet, and a call within one must
// name it. LLVM silently drops a call that does not.
#pragma once

#include <map>
#include <string_view>

namespace wbsim::ir {

/// For each block that lies within a funclet: where its text begins, and that funclet's token
/// without the `%`. A block that lies outside has an empty token. Empty if there is no funclet.
std::map<const char*, std::string_view> funclets_by_block(std::string_view body);

}  // namespace wbsim::ir
