// Values and instructions. A local value or a block is only a number here: what clang called it is
// forgotten on reading, so no pass can come to depend on that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulator/compiler/ir/type.hpp"

namespace wbsim::ir {

/// A parameter, an instruction's result or a block, within its function.
using LocalId = std::uint32_t;
constexpr LocalId no_local = ~LocalId{0};

/// A node of the module's metadata.
using NodeId = std::uint32_t;
constexpr NodeId no_node = ~NodeId{0};

struct Instruction;

struct Value {
  enum class Kind {
    local,
    global,   ///< The address of the variable or function named `text`.
    integer,  ///< `number`.
    literal,  ///< A real number or an integer beyond 64 bits, carried as `text`.
    zero,     ///< All bits clear, in any type but an integer.
    undefined,
    poison,
    bytes,       ///< An array of i8 that holds `text`.
    aggregate,   ///< A structure, array or vector of `elements`.
    expression,  ///< What `expression` computes from constants.
    assembly,    ///< A callee whose code is `text`.
    metadata,    ///< Carried as `text`.
  };

  Kind kind = Kind::undefined;
  Type type{};
  LocalId id = no_local;
  std::int64_t number = 0;
  std::string text{};
  std::vector<Value> elements{};
  std::shared_ptr<const Instruction> expression{};

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_integer(std::int64_t wanted) const { return is(Kind::integer) && number == wanted; }
  bool operator==(const Value& other) const;
};

Value local(const Type& type, LocalId id);
Value global(std::string name);
Value integer(const Type& type, std::int64_t number);
Value zero(const Type& type);
Value undefined(const Type& type);
Value bytes(std::string contents);
Value aggregate(const Type& type, std::vector<Value> elements);
/// An instruction whose operands are constants, as a constant.
Value expression(Instruction instruction);

/// Says something of a function, a parameter or a result. Few matter here; the rest are carried.
struct Attribute {
  std::string name;
  std::optional<std::string> argument{};
  std::optional<Type> type{};
  bool is_quoted = false;

  bool operator==(const Attribute&) const = default;
};
using Attributes = std::vector<Attribute>;

inline const Attribute always_inline{"alwaysinline"};
inline const Attribute never_throws{"nounwind"};
inline const Attribute unsplit_coroutine{"presplitcoroutine"};

/// The type that a pointer parameter stands for, if the callee gets a copy of its own.
const Type* passed_by_value(const Attributes& attributes);
void set_passed_by_value(Attributes& attributes, const Type& type);
/// 1 if none is stated.
std::uint64_t stated_alignment(const Attributes& attributes);

// clang-format off
enum class Opcode {
  ret, br, switch_, unreachable,
  add, sub, mul, udiv, sdiv, urem, srem, shl, lshr, ashr, and_, or_, xor_,
  fadd, fsub, fmul, fdiv, frem,
  trunc, zext, sext, fptrunc, fpext, fptoui, fptosi, uitofp, sitofp,
  ptrtoint, ptrtoaddr, inttoptr, bitcast, addrspacecast,
  fneg, freeze, icmp, fcmp, select, phi, call,
  extractelement, insertelement, shufflevector, extractvalue, insertvalue,
  alloca, load, store, getelementptr, fence, cmpxchg, atomicrmw,
  carried,  ///< In a CarriedModule: anything else. Its operands are the locals that it mentions.
  label,    ///< From a Builder, until the edits are applied: a new block starts here.
};

enum class Flag {
  tail, musttail, notail, atomic, weak, volatile_,
  inbounds, nusw, nuw, nsw, exact, disjoint, nneg, samesign,
  fast, reassoc, nnan, ninf, nsz, arcp, contract, afn,
};

enum class Predicate {
  eq, ne, sgt, sge, slt, sle, ugt, uge, ult, ule,
  never, oeq, ogt, oge, olt, ole, one, ord, ueq, une, uno, always,
};
// clang-format on

constexpr bool is_binary(Opcode opcode) {
  return Opcode::add <= opcode && opcode <= Opcode::frem;
}
constexpr bool is_real_arithmetic(Opcode opcode) {
  return Opcode::fadd <= opcode && opcode <= Opcode::frem;
}
constexpr bool is_cast(Opcode opcode) {
  return Opcode::trunc <= opcode && opcode <= Opcode::addrspacecast;
}

/// LLVM's built-in functions, as far as any pass tells them apart.
enum class Intrinsic {
  none,  ///< Not a call of one.
  copy,  ///< The arguments are: to, from, bytes, whether volatile.
  move,  ///< The same, and the two may overlap.
  fill,  ///< The arguments are: to, the byte, bytes, whether volatile.
  lifetime,
  hint,          ///< May take a pointer, but never follows it.
  multiply_add,  ///< The back end may choose whether to fuse it.
  sign,          ///< fabs and copysign, which change one bit.
  gpu,           ///< One of NVPTX's own.
  other,
};

/// A node that is attached under a name, other than the source position.
struct Attachment {
  std::string name;
  NodeId node;
};

/// Operands are in LLVM's order, except that a call's callee comes last.
struct Instruction {
  Opcode opcode = Opcode::unreachable;
  Type type{};  ///< Of the result.
  std::vector<Value> operands{};
  /// A branch's targets, the true one first; a switch's default, then a target for each operand
  /// after the first; for a phi, the block that each operand comes from.
  std::vector<LocalId> labels{};
  /// What an alloca holds, what a getelementptr steps over, or the type of a variadic callee.
  Type subject{};
  LocalId id = no_local;
  std::uint32_t flags = 0;
  Predicate predicate = Predicate::eq;
  std::uint64_t alignment = 0;           ///< 0 leaves it to the target.
  std::vector<std::uint64_t> indices{};  ///< Of extractvalue and insertvalue.

  // Of a call.
  std::string convention{};
  Attributes attributes{};
  Attributes result_attributes{};
  std::vector<Attributes> argument_attributes{};  ///< May be shorter than the arguments.
  std::string assembly_options{};
  std::string assembly_constraints{};

  // Of an atomic instruction, and only carried.
  std::string atomic_operation{};
  std::string atomic_ordering{};

  NodeId location = no_node;
  std::vector<Attachment> attachments{};
  /// Where it stood in the text that was read. Unoptimised code stands in the source's order.
  std::size_t position = 0;

  bool is(Opcode wanted) const { return opcode == wanted; }
  bool has(Flag flag) const { return (flags >> static_cast<unsigned>(flag) & 1) != 0; }
  void set(Flag flag, bool on = true);
  Value result() const { return local(type, id); }

  /// Of a load, a store or a getelementptr.
  const Value& pointer() const { return operands.at(is(Opcode::store) ? 1 : 0); }
  Value& pointer() { return operands.at(is(Opcode::store) ? 1 : 0); }
  /// What a store writes.
  const Value& stored() const { return operands.at(0); }

  const Value& callee() const { return operands.back(); }
  std::span<const Value> arguments() const { return {operands.data(), operands.size() - 1}; }
  const Attributes& attributes_of(std::size_t argument) const;
  /// The function that this calls by name. Empty for any other call, and any other instruction.
  std::string_view callee_name() const;
  Intrinsic intrinsic() const;
  /// Whether it calls `copy`, `move` or `fill`.
  bool is_bulk_access() const;
  /// Whether it calls a function, by name or through a pointer: no intrinsic and no assembly.
  bool calls_function() const;
  bool is_atomic() const;
};

}  // namespace wbsim::ir
