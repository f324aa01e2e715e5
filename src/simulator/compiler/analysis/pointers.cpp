#include "simulator/compiler/analysis/pointers.hpp"

namespace wbsim {

using ir::Instruction;
using ir::Opcode;
using ir::Value;

Pointers::Pointers(const ir::Function& function, const DataFlow& data, const ir::Layout& layout)
    : data_(data), layout_(layout) {
  // In the order of declaration, so that one pointer variable may be derived from another.
  for (const Instruction& variable : function.blocks.at(0).instructions) {
    if (!variable.is(Opcode::alloca) || variable.subject != ir::ptr) continue;
    if (const auto array = sole_array_of(variable.id)) array_by_variable_[variable.id] = *array;
  }
}

ir::LocalId Pointers::loaded_from(const Value& value) const {
  const Instruction* load = data_.computed_by(value, Opcode::load);
  return load == nullptr ? ir::no_local : load->pointer().id;
}

std::optional<Value> Pointers::sole_array_of(ir::LocalId variable) const {
  std::optional<Value> array;
  for (const Instruction* use : data_.uses(variable)) {
    if (use->is(Opcode::load)) continue;
    // Any other use of its address may change the variable unseen.
    if (!use->is(Opcode::store) || use->stored().type != ir::ptr) return std::nullopt;
    const Origin given = origin(use->stored());
    if (given.base.is(Value::Kind::zero) || loaded_from(given.base) == variable) continue;
    if (!given.is_local_array() || (array && *array != given.base)) return std::nullopt;
    array = given.base;
  }
  return array;
}

Origin Pointers::origin(const Value& pointer) const {
  Origin origin;
  const Value* base = &pointer;
  while (const Instruction* step = data_.computed_by(*base, Opcode::getelementptr)) {
    if (origin.outer_type == nullptr) origin.outer_type = &step->subject;
    const bool selects_member = step->subject.is(ir::Type::Kind::structure) &&
                                step->operands.size() == 3 && step->operands[1].is_integer(0);
    if (selects_member && origin.member_offset) {
      *origin.member_offset += layout_.displacement_of(*step).bytes;
    } else {
      origin.member_offset.reset();
    }
    base = &step->pointer();
  }
  if (const auto array = array_by_variable_.find(loaded_from(*base));
      array != array_by_variable_.end()) {
    base = &array->second;
    origin.member_offset.reset();
  }
  origin.base = *base;
  origin.local_type = data_.variable_type(*base);
  return origin;
}

}  // namespace wbsim
