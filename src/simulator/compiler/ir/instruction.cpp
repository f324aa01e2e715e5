#include "simulator/compiler/ir/instruction.hpp"

#include <algorithm>
#include <utility>

namespace wbsim::ir {
namespace {

/// A name continues with the types that it is used at, as in `llvm.memcpy.p0.p0.i64`.
constexpr std::pair<std::string_view, Intrinsic> intrinsic_families[] = {
    {"llvm.memcpy", Intrinsic::copy},          {"llvm.memmove", Intrinsic::move},
    {"llvm.memset", Intrinsic::fill},          {"llvm.lifetime", Intrinsic::lifetime},
    {"llvm.fmuladd", Intrinsic::multiply_add}, {"llvm.fabs", Intrinsic::sign},
    {"llvm.copysign", Intrinsic::sign},        {"llvm.nvvm", Intrinsic::gpu},
    {"llvm.assume", Intrinsic::hint},          {"llvm.invariant", Intrinsic::hint},
    {"llvm.is.constant", Intrinsic::hint},     {"llvm.objectsize", Intrinsic::hint},
    {"llvm.prefetch", Intrinsic::hint},        {"llvm.ptrmask", Intrinsic::hint},
    {"llvm.stackrestore", Intrinsic::hint},    {"llvm", Intrinsic::other},
};

}  // namespace

bool Value::operator==(const Value& other) const {
  if (kind != other.kind || id != other.id || number != other.number || text != other.text ||
      type != other.type || elements != other.elements) {
    return false;
  }
  if (!is(Kind::expression)) return true;
  const Instruction &ours = *expression, &theirs = *other.expression;
  return ours.opcode == theirs.opcode && ours.predicate == theirs.predicate &&
         ours.subject == theirs.subject && ours.operands == theirs.operands;
}

Value local(const Type& type, LocalId id) {
  return {.kind = Value::Kind::local, .type = type, .id = id};
}

Value global(std::string name) {
  return {.kind = Value::Kind::global, .type = Type::pointer(), .text = std::move(name)};
}

Value integer(const Type& type, std::int64_t number) {
  return {.kind = Value::Kind::integer, .type = type, .number = number};
}

Value zero(const Type& type) {
  return {.kind = type.is(Type::Kind::integer) ? Value::Kind::integer : Value::Kind::zero,
          .type = type};
}

Value undefined(const Type& type) {
  return {.kind = Value::Kind::undefined, .type = type};
}

Value bytes(std::string contents) {
  const Type type = Type::array(contents.size(), i8);
  return {.kind = Value::Kind::bytes, .type = type, .text = std::move(contents)};
}

Value aggregate(const Type& type, std::vector<Value> elements) {
  return {.kind = Value::Kind::aggregate, .type = type, .elements = std::move(elements)};
}

Value expression(Instruction instruction) {
  const Type type = instruction.type;
  return {.kind = Value::Kind::expression,
          .type = type,
          .expression = std::make_shared<Instruction>(std::move(instruction))};
}

const Type* passed_by_value(const Attributes& attributes) {
  const auto found = std::ranges::find(attributes, "byval", &Attribute::name);
  return found == attributes.end() ? nullptr : &found->type.value();
}

void set_passed_by_value(Attributes& attributes, const Type& type) {
  std::erase_if(attributes, [](const Attribute& old) { return old.name == "byval"; });
  attributes.push_back({.name = "byval", .type = type});
}

std::uint64_t stated_alignment(const Attributes& attributes) {
  const auto found = std::ranges::find(attributes, "align", &Attribute::name);
  return found == attributes.end() ? 1 : std::stoull(found->argument.value());
}

void Instruction::set(Flag flag, bool on) {
  const std::uint32_t bit = 1U << static_cast<unsigned>(flag);
  flags = on ? flags | bit : flags & ~bit;
}

const Attributes& Instruction::attributes_of(std::size_t argument) const {
  static const Attributes none;
  return argument < argument_attributes.size() ? argument_attributes[argument] : none;
}

std::string_view Instruction::callee_name() const {
  if (!is(Opcode::call) || !callee().is(Value::Kind::global)) return {};
  return callee().text;
}

Intrinsic Instruction::intrinsic() const {
  const std::string_view name = callee_name();
  if (!name.starts_with("llvm.")) return Intrinsic::none;
  for (const auto& [family, kind] : intrinsic_families) {
    if (name.starts_with(family) && (name == family || name[family.size()] == '.')) return kind;
  }
  return Intrinsic::none;
}

bool Instruction::is_bulk_access() const {
  const Intrinsic kind = intrinsic();
  return kind == Intrinsic::copy || kind == Intrinsic::move || kind == Intrinsic::fill;
}

bool Instruction::calls_function() const {
  return is(Opcode::call) && !callee().is(Value::Kind::assembly) && intrinsic() == Intrinsic::none;
}

bool Instruction::is_atomic() const {
  return is(Opcode::cmpxchg) || is(Opcode::atomicrmw) || has(Flag::atomic);
}

}  // namespace wbsim::ir
