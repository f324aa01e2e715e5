#include "simulator/compiler/analysis/names.hpp"

#include <optional>

namespace wbsim {
namespace {

using ir::DebugEntity;
using ir::DebugType;

/// The pointer or reference that lies `object.offset` bytes into an object, or into an array of such.
std::optional<DebugEntity> pointer_within(const ir::Metadata& metadata, const DebugEntity& object) {
  const DebugType type = ir::type_at(metadata, object.type);
  const auto size = static_cast<std::int64_t>(type.bytes);
  const auto signed_offset = static_cast<std::int64_t>(object.offset);
  const std::uint64_t offset = size == 0 ? 0 : (signed_offset % size + size) % size;
  if (type.kind == DebugType::Kind::pointer || type.kind == DebugType::Kind::reference) {
    return offset == 0 ? std::optional(object) : std::nullopt;
  }
  if (type.kind == DebugType::Kind::array)
    return pointer_within(metadata, {"", type.inner, offset});
  // The members of a union overlap, and so may an empty base class and a member.
  for (const DebugEntity& member : type.members) {
    if (member.offset > offset) continue;
    const std::uint64_t into = offset - member.offset;
    if (into != 0 && into >= ir::type_at(metadata, member.type).bytes) continue;
    if (auto found = pointer_within(metadata, {member.name, member.type, into})) return found;
  }
  return std::nullopt;
}

std::optional<DebugEntity> holder_of(const FunctionFacts& facts, const ir::Value& pointer);

/// The object that an address lies in, with the offset of the address, counting any index that is
/// not a constant as 0.
DebugEntity object_at(const FunctionFacts& facts, const ir::Value& address) {
  const ir::Metadata& metadata = facts.all.module().metadata;
  if (const ir::Instruction* step = facts.data.computed_by(address, ir::Opcode::getelementptr)) {
    DebugEntity object = object_at(facts, step->pointer());
    object.offset += facts.layout.displacement_of(*step).bytes;
    return object;
  }
  if (const ir::Global* variable = facts.all.variable(address)) {
    return ir::entity_at(metadata, variable->debug_node);
  }
  if (const auto local = facts.function.variables.find(address.id);
      local != facts.function.variables.end()) {
    return ir::entity_at(metadata, local->second);
  }
  const std::optional<DebugEntity> holder = holder_of(facts, address);
  if (!holder) return {};
  // A reference is another name for its object.
  const DebugType type = ir::type_at(metadata, holder->type);
  return {type.kind == DebugType::Kind::reference ? holder->name : "", type.inner};
}

/// The variable or member that a pointer was loaded from, or the nameless result of a call.
std::optional<DebugEntity> holder_of(const FunctionFacts& facts, const ir::Value& pointer) {
  const ir::Metadata& metadata = facts.all.module().metadata;
  const ir::Instruction* source = facts.data.definition(pointer);
  if (source == nullptr) return std::nullopt;
  if (source->is(ir::Opcode::load)) {
    return pointer_within(metadata, object_at(facts, source->pointer()));
  }
  const FunctionFacts* callee = facts.all.callee_of(*source);
  if (callee == nullptr) return std::nullopt;
  return DebugEntity{"", ir::entity_at(metadata, callee->function.debug_node).type};
}

}  // namespace

std::string name_of(const FunctionFacts& facts, const Origin& origin) {
  if (origin.local_type != nullptr) return object_at(facts, origin.base).name;
  return holder_of(facts, origin.base).value_or(DebugEntity{}).name;
}

}  // namespace wbsim
