// The grammar of types, values and instructions, which both kinds of module share. It throws
// Unreadable at the first word that it does not know.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/compiler/ir/cursor.hpp"
#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

/// What the names in a module's text stand for. It refers into that text.
struct Names {
  /// What follows `type` in each definition. A structure that is not listed is read as opaque.
  std::map<std::string, std::string_view> type_texts;
  std::map<std::string, Type> types;
  std::map<std::uint64_t, Attributes> attribute_groups;
  /// Those of the function that is being read, as they are spelt.
  std::unordered_map<std::string_view, LocalId> locals;

  Type type_named(const std::string& name);
  LocalId local_named(std::string_view name);
};

class Parser : public Cursor {
 public:
  Parser(std::string_view text, Names& names) : Cursor(text), names_(names) {}

  // parse_values.cpp
  Type type();
  Value value(const Type& type);
  Value typed_value() { return value(type()); }
  /// Stops at a type, a value, or a word that belongs to the definition of a symbol.
  Attributes attributes();
  /// Empty for C's.
  std::string calling_convention();
  /// `addrspace(N)`, or 0 if that does not come next.
  unsigned address_space();
  NodeId node();

  // parse_instructions.cpp
  /// Reads up to the end of the text. An `invoke` is read as a call, without its targets.
  Instruction instruction();

 private:
  bool at_type() const;
  bool at_value() const;
  bool at_attribute() const;
  Attribute attribute();
  Type sequence_type(bool is_vector);
  Type structure_type(bool is_packed);
  Type function_type(const Type& result);
  Value aggregate_value(const Type& type);
  Value word_value(const Type& type);
  Value expression_value(const Type& type);

  void flags(Instruction& into);
  LocalId label();
  /// Takes a comma if another operand follows it, and not an alignment or an attachment.
  bool more_operands();
  void operand_list(Instruction& into);
  void operands(Instruction& into);
  void branch_operands(Instruction& into);
  void phi_operands(Instruction& into);
  void memory_operands(Instruction& into);
  void call_operands(Instruction& into);
  void alignment_and_attachments(Instruction& into);

  Names& names_;
};

}  // namespace wbsim::ir
