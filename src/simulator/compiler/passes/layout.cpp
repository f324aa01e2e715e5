#include "simulator/compiler/passes/layout.hpp"

#include <algorithm>

#include "simulator/compiler/ir/edits.hpp"

namespace wbsim {
namespace {

using ir::Instruction;
using ir::Opcode;
using ir::Type;
using ir::Value;

class LayoutPass {
 public:
  explicit LayoutPass(const ir::Layout& layout) : layout_(layout) {}

  void freeze(ir::Global& variable) const {
    if (!variable.initial_value) return;
    variable.initial_value = with_padding(*variable.initial_value);
    variable.type = variable.initial_value->type;
  }

  void freeze(Value& constant) const {
    if (!constant.expression || !constant.expression->is(Opcode::getelementptr)) return;
    const Instruction& step = *constant.expression;
    const ir::Displacement displacement = layout_.displacement_of(step);
    Value address =
        constant_element(ir::i8, step.pointer(), ir::integer(ir::i64, displacement.bytes));
    for (const auto& [index, stride] : displacement.steps) {
      address = constant_element(Type::array(stride, ir::i8), address, index);
    }
    constant = address;
  }

  void freeze(ir::Function& function) const {
    for (ir::Parameter& parameter : function.parameters) freeze(parameter.attributes);
    ir::Edits edits(function);
    for (Instruction& instruction : function.instructions()) {
      for (ir::Attributes& attributes : instruction.argument_attributes) freeze(attributes);
      if (instruction.is(Opcode::alloca) && instruction.subject.is_aggregate()) {
        instruction.alignment =
            std::max(instruction.alignment, layout_.alignment_of(instruction.subject));
        instruction.subject = as_bytes(instruction.subject);
      } else if (instruction.is(Opcode::getelementptr)) {
        ir::Builder code = edits.instead_of(instruction);
        edits.substitute(instruction.id, step_in_bytes(code, instruction));
      } else if (instruction.is(Opcode::load) && instruction.type.is_aggregate()) {
        ir::Builder code = edits.instead_of(instruction);
        edits.substitute(instruction.id, load_parts(code, instruction.type, instruction.pointer()));
      } else if (instruction.is(Opcode::store) && instruction.stored().type.is_aggregate()) {
        ir::Builder code = edits.instead_of(instruction);
        store_parts(code, instruction.stored(), instruction.pointer());
      }
    }
    edits.apply();
  }

 private:
  static Value constant_element(const Type& type, const Value& pointer, const Value& index) {
    return ir::expression({Opcode::getelementptr, ir::ptr, {pointer, index}, {}, type});
  }

  Type as_bytes(const Type& type) const { return Type::array(layout_.size_of(type), ir::i8); }

  /// Clang always states the alignment of what is passed or returned in memory.
  void freeze(ir::Attributes& attributes) const {
    for (ir::Attribute& attribute : attributes) {
      if (attribute.type) attribute.type = as_bytes(*attribute.type);
    }
  }

  /// The same contents in packed structures, whose gaps are members of their own.
  Value with_padding(const Value& constant) const {
    const Type& type = constant.type;
    if (!type.is_aggregate() || constant.is(Value::Kind::bytes)) return constant;
    if (!constant.is(Value::Kind::aggregate)) return ir::zero(as_bytes(type));
    if (type.is(Type::Kind::array) && !type.element().is_aggregate()) return constant;

    std::vector<Value> parts;
    std::uint64_t filled = 0;
    const auto pad_to = [&](std::uint64_t offset) {
      if (offset > filled) parts.push_back(ir::zero(Type::array(offset - filled, ir::i8)));
    };
    for (std::uint64_t index = 0; index < type.count(); ++index) {
      const std::uint64_t offset = layout_.offset_of(type, index);
      pad_to(offset);
      parts.push_back(with_padding(constant.elements[index]));
      filled = offset + layout_.size_of(type.at(index));
    }
    pad_to(layout_.size_of(type));
    std::vector<Type> types;
    for (const Value& part : parts) types.push_back(part.type);
    return ir::aggregate(Type::structure(std::move(types), true), std::move(parts));
  }

  static Value offset_by(ir::Builder& code, const Value& pointer, std::int64_t bytes) {
    return bytes == 0 ? pointer : code.element(ir::i8, pointer, ir::integer(ir::i64, bytes));
  }

  Value step_in_bytes(ir::Builder& code, const Instruction& step) const {
    const ir::Displacement displacement = layout_.displacement_of(step);
    Value address = step.pointer();
    for (const auto& [index, stride] : displacement.steps) {
      address = code.element(Type::array(stride, ir::i8), address, index);
    }
    return offset_by(code, address, displacement.bytes);
  }

  // A structure that a function returns travels as one value, and is loaded and stored whole.
  Value load_parts(ir::Builder& code, const Type& type, const Value& pointer) const {
    if (!type.is_aggregate()) return code.load(type, pointer, 1);
    Value whole = ir::undefined(type);
    for (std::uint64_t index = 0; index < type.count(); ++index) {
      const Value address = offset_by(code, pointer, layout_.offset_of(type, index));
      whole = code.insert(whole, index, load_parts(code, type.at(index), address));
    }
    return whole;
  }

  void store_parts(ir::Builder& code, const Value& value, const Value& pointer) const {
    if (!value.type.is_aggregate()) return code.store(value, pointer, 1);
    for (std::uint64_t index = 0; index < value.type.count(); ++index) {
      const Value address = offset_by(code, pointer, layout_.offset_of(value.type, index));
      store_parts(code, code.extract(value, index), address);
    }
  }

  const ir::Layout& layout_;
};

}  // namespace

void freeze_layout(ir::Module& module) {
  const LayoutPass pass(module.layout);
  ir::rewrite_values(module, [&](Value& value) { pass.freeze(value); });
  for (ir::Global& variable : module.globals) pass.freeze(variable);
  for (ir::Function& function : module.functions) pass.freeze(function);
}

}  // namespace wbsim
