#include "simulator/compiler/ir/debug_info.hpp"

#include <charconv>
#include <utility>

#include "simulator/compiler/ir/cursor.hpp"
#include "simulator/compiler/ir/error.hpp"

namespace wbsim::ir {
namespace {

/// `!DIKind(key: value, ...)`, or a list `!{value, ...}`. A node that is absent has no fields.
class Node {
 public:
  explicit Node(std::string_view text) {
    if (text.empty()) return;
    try {
      Cursor cursor(text);
      cursor.take("distinct");
      cursor.expect('!');
      if (cursor.peek() != '{') kind_ = cursor.word();
      for (Cursor inside(cursor.bracketed()); !inside.at_end(); inside.take(',')) {
        const std::string_view key = kind_.empty() ? "" : inside.word();
        if (!kind_.empty()) inside.expect(':');
        fields_.emplace_back(key, inside.item());
      }
    } catch (const Unreadable&) {
      throw CompileError({phrase::unknown_ir, {{"text", text}}});
    }
  }

  Node(const Metadata& metadata, NodeId id) : Node(text_of(metadata, id)) {}

  std::string_view kind() const { return kind_; }
  std::string_view word(std::string_view key) const {
    for (const auto& [name, value] : fields_) {
      if (name == key) return value;
    }
    return {};
  }
  std::string string(std::string_view key) const {
    return word(key).empty() ? "" : Cursor(word(key)).string();
  }
  std::uint64_t number(std::string_view key) const { return leading_number(word(key)); }
  NodeId link(std::string_view key) const { return as_link(word(key)); }
  bool has_flag(std::string_view flag) const {
    return word("flags").find(flag) != std::string_view::npos;
  }

  /// The entries of a list.
  std::vector<NodeId> links() const {
    std::vector<NodeId> all;
    for (const auto& [key, value] : fields_) all.push_back(as_link(value));
    return all;
  }

 private:
  static std::string_view text_of(const Metadata& metadata, NodeId id) {
    const auto found = metadata.nodes.find(id);
    return found == metadata.nodes.end() ? std::string_view() : found->second;
  }

  static std::uint64_t leading_number(std::string_view text, std::uint64_t otherwise = 0) {
    std::from_chars(text.data(), text.data() + text.size(), otherwise);
    return otherwise;
  }

  static NodeId as_link(std::string_view text) {
    return text.starts_with('!') ? leading_number(text.substr(1), no_node) : no_node;
  }

  std::string_view kind_;
  std::vector<std::pair<std::string_view, std::string_view>> fields_;
};

std::vector<DebugEntity> members_of(const Metadata& metadata, const Node& record) {
  std::vector<DebugEntity> members;
  for (const NodeId id : Node(metadata, record.link("elements")).links()) {
    const Node element(metadata, id);
    const std::string_view tag = element.word("tag");
    // Neither a static member nor a virtual base lies at a fixed place in the object.
    if ((tag == "DW_TAG_member" || tag == "DW_TAG_inheritance") &&
        !element.has_flag("DIFlagStaticMember") && !element.has_flag("DIFlagVirtual")) {
      members.push_back(entity_at(metadata, id));
    }
  }
  return members;
}

}  // namespace

std::vector<NodeId> listed_nodes(const Metadata& metadata, const std::string& list) {
  const auto found = metadata.lists.find(list);
  return found == metadata.lists.end() ? std::vector<NodeId>() : Node(found->second).links();
}

messages::SourceLine locate(const Metadata& metadata, NodeId node) {
  Node scope(metadata, node);
  const int line = static_cast<int>(scope.number("line"));
  while (!scope.kind().empty() && scope.link("file") == no_node) {
    scope = Node(metadata, scope.link("scope"));
  }
  return {Node(metadata, scope.link("file")).string("filename"), line};
}

NodeId loop_start(const Metadata& metadata, const Instruction& branch) {
  for (const auto& [name, node] : branch.attachments) {
    if (name != "llvm.loop") continue;
    for (const NodeId property : Node(metadata, node).links()) {
      if (Node(metadata, property).kind() == "DILocation") return property;
    }
  }
  return no_node;
}

std::vector<NodeId> signature_of(const Metadata& metadata, NodeId function) {
  const Node type(metadata, Node(metadata, function).link("type"));
  return Node(metadata, type.link("types")).links();
}

DebugEntity entity_at(const Metadata& metadata, NodeId node) {
  const Node entity(metadata, node);
  if (entity.kind() == "DIGlobalVariableExpression") return entity_at(metadata, entity.link("var"));
  NodeId type = entity.link(entity.kind() == "DIDerivedType" ? "baseType" : "type");
  if (entity.kind() == "DISubprogram") {
    const std::vector<NodeId> signature = signature_of(metadata, node);
    type = signature.empty() ? no_node : signature.front();
  }
  const std::string name = entity.string("name");
  // A lambda keeps the object around it in an ordinary member.
  const bool is_made_up = entity.has_flag("DIFlagArtificial") || name == "this" || name == "__this";
  return {is_made_up ? "" : name, type, entity.number("offset") / 8};
}

std::string outermost_namespace(const Metadata& metadata, NodeId node) {
  std::string name;
  for (Node scope(metadata, node); !scope.kind().empty();
       scope = Node(metadata, scope.link("scope"))) {
    if (scope.kind() == "DINamespace") name = scope.string("name");
  }
  return name;
}

DebugType type_at(const Metadata& metadata, NodeId node) {
  const Node type(metadata, node);
  const std::string_view tag = type.word("tag");
  DebugType described{.bytes = type.number("size") / 8, .inner = type.link("baseType")};
  if (tag == "DW_TAG_typedef" || tag == "DW_TAG_const_type" || tag == "DW_TAG_volatile_type" ||
      tag == "DW_TAG_restrict_type") {
    return type_at(metadata, described.inner);
  }
  if (type.kind() == "DIBasicType" && type.string("name") == "long double") {
    described.kind = DebugType::Kind::long_double;
  } else if (tag == "DW_TAG_pointer_type") {
    described.kind = DebugType::Kind::pointer;
  } else if (tag == "DW_TAG_reference_type" || tag == "DW_TAG_rvalue_reference_type") {
    described.kind = DebugType::Kind::reference;
  } else if (tag == "DW_TAG_array_type") {
    described.kind = DebugType::Kind::array;
  } else if (tag == "DW_TAG_structure_type" || tag == "DW_TAG_class_type" ||
             tag == "DW_TAG_union_type") {
    described.kind = DebugType::Kind::record;
    described.members = members_of(metadata, type);
  }
  return described;
}

}  // namespace wbsim::ir
