// Turns values into text that every clang from 16 on accepts. Locals are named after their numbers,
// so a pass never has to keep LLVM's own numbering in order.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

std::string to_string(const Module& module);
std::string to_string(const Function& function);
std::string to_string(const Type& type);
/// One line, without its end. A local whose number is an index of `spellings` is spelt that way.
std::string to_string(const Instruction& instruction,
                      std::span<const std::string_view> spellings = {});

}  // namespace wbsim::ir
