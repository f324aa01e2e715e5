// What the source calls things, and where they stand in it. Most nodes describe the standard headers
// and are never asked for, so they stay text until one is.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "messages/finding.hpp"
#include "simulator/compiler/ir/instruction.hpp"

namespace wbsim::ir {

/// For this folder to read; others ask the functions below, all of which accept `no_node`.
struct Metadata {
  std::map<NodeId, std::string> nodes;
  std::map<std::string, std::string> lists;  ///< Those that have a name.
};

std::vector<NodeId> listed_nodes(const Metadata& metadata, const std::string& list);

/// Where a location, a function or a variable stands. Line 0 if that is unknown.
messages::SourceLine locate(const Metadata& metadata, NodeId node);

/// The location of the `for`, `while` or `do` whose round this branch ends, or `no_node`.
NodeId loop_start(const Metadata& metadata, const Instruction& branch);

/// A variable, a member or a function.
struct DebugEntity {
  std::string name;          ///< Empty if the compiler made it up, as it does `this`.
  NodeId type = no_node;     ///< For a function, of its result.
  std::uint64_t offset = 0;  ///< Of a member, in bytes.
};

DebugEntity entity_at(const Metadata& metadata, NodeId node);

/// The types of a function's result and parameters.
std::vector<NodeId> signature_of(const Metadata& metadata, NodeId function);

/// The outermost namespace around a function, or nothing.
std::string outermost_namespace(const Metadata& metadata, NodeId node);

/// A type of the source, seen through its aliases and qualifiers.
struct DebugType {
  enum class Kind { other, long_double, pointer, reference, array, record };

  Kind kind = Kind::other;
  std::uint64_t bytes = 0;
  NodeId inner = no_node;              ///< What it points to, or is an array of.
  std::vector<DebugEntity> members{};  ///< A base class is a member without a name.
};

DebugType type_at(const Metadata& metadata, NodeId node);

}  // namespace wbsim::ir
