// What is known of a device module as the source wrote it. It is worked out once, before any pass
// changes the code, and all of it refers into the module.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "simulator/compiler/analysis/data_flow.hpp"
#include "simulator/compiler/analysis/pointers.hpp"
#include "simulator/compiler/ir/error.hpp"

namespace wbsim {

class ModuleFacts;

struct FunctionFacts {
  FunctionFacts(const ModuleFacts& whole, const ir::Function& subject);
  FunctionFacts(const FunctionFacts&) = delete;
  FunctionFacts& operator=(const FunctionFacts&) = delete;

  /// Code that the compiler made up has no line, and gets its function's.
  SourceLine locate(ir::NodeId location) const;
  const ir::Instruction& branch_of(ir::BlockIndex block) const {
    return function.blocks[block].instructions.back();
  }
  DataFlow::Instructions returns() const;

  const ModuleFacts& all;
  const ir::Function& function;
  const ir::Layout& layout;
  const ir::ControlFlow control;
  const DataFlow data;
  const Pointers pointers;
  const SourceLine place;
  const std::string name;  ///< As the source spells it.
  const bool is_in_library;
};

class ModuleFacts {
 public:
  /// The folders are as `is_library_file` takes them.
  ModuleFacts(const ir::Module& module, std::string library_folders);
  ModuleFacts(const ModuleFacts&) = delete;
  ModuleFacts& operator=(const ModuleFacts&) = delete;

  const ir::Module& module() const { return module_; }
  /// Those that the module defines, in its order.
  const std::deque<FunctionFacts>& functions() const { return functions_; }

  // Each of these is null if the module does not have it.
  const FunctionFacts* function(std::string_view name) const;
  const FunctionFacts* callee_of(const ir::Instruction& call) const {
    return function(call.callee_name());
  }
  const ir::Global* variable(const ir::Value& address) const;

  const std::string& library_folders() const { return library_folders_; }
  bool is_library_file(std::string_view file) const;

 private:
  const ir::Module& module_;
  std::string library_folders_;
  std::deque<FunctionFacts> functions_;
  std::unordered_map<std::string_view, const FunctionFacts*> functions_by_name_;
  std::unordered_map<std::string_view, const ir::Global*> variables_by_name_;
};

}  // namespace wbsim
