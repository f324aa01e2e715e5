#include "simulator/compiler/analysis/long_double.hpp"

#include <set>
#include <vector>

namespace wbsim {

bool shares_narrow_long_double(const ModuleFacts& all) {
  const ir::Metadata& metadata = all.module().metadata;
  std::vector<ir::NodeId> open;
  for (const ir::Global& variable : all.module().globals) {
    if (variable.is_initialized_externally)
      open.push_back(ir::entity_at(metadata, variable.debug_node).type);
  }
  for (const FunctionFacts& facts : all.functions()) {
    if (!facts.function.is_kernel) continue;
    for (const ir::NodeId type : ir::signature_of(metadata, facts.function.debug_node))
      open.push_back(type);
  }

  for (std::set<ir::NodeId> seen; !open.empty();) {
    const ir::NodeId node = open.back();
    open.pop_back();
    if (!seen.insert(node).second) continue;
    const ir::DebugType type = ir::type_at(metadata, node);
    if (type.kind == ir::DebugType::Kind::long_double && type.bytes == sizeof(double)) return true;
    open.push_back(type.inner);
    for (const ir::DebugEntity& member : type.members) open.push_back(member.type);
  }
  return false;
}

}  // namespace wbsim
