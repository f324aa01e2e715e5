#include "simulator/compiler/ir/keywords.hpp"
#include "simulator/compiler/ir/parser.hpp"

namespace wbsim::ir {
namespace {

/// `scalar`, or a vector of it if `model` is a vector.
Type shaped_like(const Type& model, const Type& scalar) {
  return model.is(Type::Kind::vector) ? Type::vector(model.count(), scalar) : scalar;
}

const Type& part_of(const Type& whole, std::uint64_t index) {
  const bool has_parts = whole.is_aggregate() || whole.is(Type::Kind::vector);
  if (!has_parts || index >= whole.count()) throw Unreadable{};
  return whole.at(index);
}

/// For the instructions whose text does not state it.
Type implied_type(const Instruction& instruction) {
  const auto operand = [&](std::size_t index) -> const Type& {
    if (index >= instruction.operands.size()) throw Unreadable{};
    return instruction.operands[index].type;
  };
  switch (instruction.opcode) {
    case Opcode::select:
    case Opcode::atomicrmw:
      return operand(1);
    case Opcode::cmpxchg:
      return Type::structure({operand(1), i1});
    case Opcode::extractelement:
      return part_of(operand(0), 0);
    case Opcode::shufflevector:
      return shaped_like(operand(2), part_of(operand(0), 0));
    case Opcode::extractvalue: {
      const Type* part = &operand(0);
      for (const std::uint64_t index : instruction.indices) part = &part_of(*part, index);
      return *part;
    }
    case Opcode::getelementptr:
      for (const Value& index : instruction.operands) {
        if (index.type.is(Type::Kind::vector)) throw Unreadable{};
      }
      return operand(0);
    default:
      return operand(0);
  }
}

}  // namespace

Instruction Parser::instruction() {
  Instruction read;
  if (take('%')) {
    read.id = names_.local_named(spelt_name());
    expect('=');
  }
  flags(read);
  read.opcode = take("invoke") ? Opcode::call : expect_keyword<Opcode>(*this);
  flags(read);
  operands(read);
  alignment_and_attachments(read);
  expect_end();
  return read;
}

void Parser::flags(Instruction& into) {
  while (const std::optional<Flag> flag = take_keyword<Flag>(*this)) into.set(*flag);
}

LocalId Parser::label() {
  take("label");
  expect('%');
  return names_.local_named(spelt_name());
}

bool Parser::more_operands() {
  Cursor ahead = *this;
  if (!ahead.take(',') || ahead.peek() == '!' || ahead.take("align")) return false;
  return take(',');
}

void Parser::operand_list(Instruction& into) {
  do {
    const bool is_index = '0' <= peek() && peek() <= '9';
    if (is_index) {
      into.indices.push_back(number());
    } else {
      into.operands.push_back(typed_value());
    }
  } while (more_operands());
}

void Parser::operands(Instruction& into) {
  const bool compares = into.is(Opcode::icmp) || into.is(Opcode::fcmp);
  if (compares) into.predicate = expect_keyword<Predicate>(*this);
  if (compares || is_binary(into.opcode)) {
    const Type both = type();
    into.operands.push_back(value(both));
    expect(',');
    into.operands.push_back(value(both));
    into.type = compares ? shaped_like(both, i1) : both;
  } else if (is_cast(into.opcode)) {
    into.operands.push_back(typed_value());
    expect("to");
    into.type = type();
  } else if (into.opcode <= Opcode::unreachable) {
    branch_operands(into);
  } else if (into.opcode >= Opcode::alloca) {
    memory_operands(into);
  } else if (into.is(Opcode::phi)) {
    phi_operands(into);
  } else if (into.is(Opcode::call)) {
    call_operands(into);
  } else {
    operand_list(into);
    into.type = implied_type(into);
  }
}

void Parser::branch_operands(Instruction& into) {
  if (into.is(Opcode::unreachable) || take("void")) return;
  do {
    if (peek_word() == "label") {
      into.labels.push_back(label());
    } else {
      into.operands.push_back(typed_value());
    }
  } while (more_operands());
  if (!into.is(Opcode::switch_)) return;
  for (expect('['); !take(']');) {
    into.operands.push_back(typed_value());
    expect(',');
    into.labels.push_back(label());
  }
}

void Parser::phi_operands(Instruction& into) {
  into.type = type();
  do {
    expect('[');
    into.operands.push_back(value(into.type));
    expect(',');
    into.labels.push_back(label());
    expect(']');
  } while (more_operands());
}

void Parser::memory_operands(Instruction& into) {
  if (into.is(Opcode::alloca)) {
    into.type = ptr;
    into.subject = type();
    if (more_operands()) into.operands.push_back(typed_value());
    return;
  }
  if (into.is(Opcode::atomicrmw)) into.atomic_operation = word();
  if (into.is(Opcode::load) || into.is(Opcode::getelementptr)) {
    (into.is(Opcode::load) ? into.type : into.subject) = type();
    expect(',');
  }
  if (!into.is(Opcode::fence)) operand_list(into);
  if (into.is_atomic() || into.is(Opcode::fence)) into.atomic_ordering = item();
  if (into.is(Opcode::store) && into.operands.size() != 2) throw Unreadable{};
  if (into.is(Opcode::getelementptr) || into.is(Opcode::cmpxchg) || into.is(Opcode::atomicrmw)) {
    into.type = implied_type(into);
  }
}

void Parser::call_operands(Instruction& into) {
  into.convention = calling_convention();
  into.result_attributes = attributes();
  into.type = type();
  if (peek() == '(') into.subject = function_type(into.type);

  Value callee{.kind = Value::Kind::assembly, .type = ptr};
  if (take("asm")) {
    while (peek() != '"') into.assembly_options.append(word()).append(" ");
    callee.text = string();
    expect(',');
    into.assembly_constraints = string();
  } else {
    callee = value(ptr);
  }

  for (Parser arguments(bracketed(), names_); !arguments.at_end();) {
    if (!into.operands.empty()) arguments.expect(',');
    const Type argument = arguments.type();
    into.argument_attributes.push_back(arguments.attributes());
    into.operands.push_back(arguments.value(argument));
  }
  into.operands.push_back(std::move(callee));
  into.attributes = attributes();
  // An assumption's operand bundle only informs the optimiser. No other bundle is understood.
  if (peek() == '[' && into.callee_name() == "llvm.assume") bracketed();
}

void Parser::alignment_and_attachments(Instruction& into) {
  while (take(',')) {
    if (take("align")) {
      into.alignment = number();
      continue;
    }
    expect('!');
    const std::string_view kind = word();
    if (kind == "dbg") {
      into.location = node();
    } else {
      into.attachments.push_back({std::string(kind), node()});
    }
  }
}

}  // namespace wbsim::ir
