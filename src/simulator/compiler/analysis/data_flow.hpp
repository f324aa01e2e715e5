// Where a function's values come from. Unoptimised code keeps every variable in memory, so a value
// has to be followed through the stores and loads of local variables as well as through operands.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "simulator/compiler/ir/control_flow.hpp"

namespace wbsim {

/// Everything that some values depend on.
struct Slice {
  std::set<const ir::Instruction*> instructions;
  std::set<const ir::Instruction*> outside;  ///< Reached, but not within the loop.
  std::set<std::size_t> parameters;
};

struct SliceRules {
  const ir::Loop* within = nullptr;
  /// Whether an instruction also depends on the branches that decide if it runs.
  bool follows_control = false;
  /// Such an instruction is in the slice, but what it depends on need not be.
  std::function<bool(const ir::Instruction&)> stops_at{};
};

/// A variable here is an alloca, or a parameter that is passed by value, and is named by its
/// address. Writes through a pointer that was kept in another variable are not seen.
/// Refers into its arguments, which must outlive it.
class DataFlow {
 public:
  using Instructions = std::vector<const ir::Instruction*>;

  DataFlow(const ir::Function& function, const ir::ControlFlow& control);

  /// Null for a parameter or a constant.
  const ir::Instruction* definition(const ir::Value& value) const;
  /// The same if it has that opcode, and the computation of a constant counts too.
  const ir::Instruction* computed_by(const ir::Value& value, ir::Opcode opcode) const;
  const Instructions& uses(ir::LocalId id) const;
  ir::BlockIndex block_of(const ir::Instruction& instruction) const;
  std::optional<std::size_t> parameter_index(const ir::Value& value) const;

  /// Null unless the value is the address of a variable of a fixed size.
  const ir::Type* variable_type(const ir::Value& address) const;
  /// The variable that the pointer is an element or member of, or `no_local`.
  ir::LocalId variable_at(const ir::Value& pointer) const;
  /// Where a load, or the source of a copy, lies if that is in no variable. Otherwise null.
  const ir::Value* memory_read_by(const ir::Instruction& instruction) const;

  /// The stores, and calls that were given its address, whose work `reader` may find in a variable.
  Instructions writes_reaching(const ir::Instruction& reader, ir::LocalId variable) const;
  /// Looks through variables that can only hold one value, and through steps that go nowhere.
  const ir::Value& simplest_form(const ir::Value& value) const;
  /// Whether the two are computed alike, taking memory outside variables not to change meanwhile.
  bool is_same(const ir::Value& one, const ir::Value& other) const;

  Slice slice_of(const Instructions& instructions, const SliceRules& rules) const;
  /// Of one argument of a call, or any other operand.
  Slice slice_of(const ir::Instruction& user, const ir::Value& operand,
                 const SliceRules& rules) const;

 private:
  class Slicer;

  bool writes(const ir::Instruction& instruction, ir::LocalId variable) const;
  bool replaces(const ir::Instruction& write, ir::LocalId variable) const;
  bool is_same(const ir::Value& one, const ir::Value& other, int& patience) const;

  const ir::Function& function_;
  const ir::ControlFlow& control_;
  Instructions definitions_;        ///< By local.
  std::vector<Instructions> uses_;  ///< By local.
  std::unordered_map<const ir::Instruction*, ir::BlockIndex> blocks_;
};

}  // namespace wbsim
