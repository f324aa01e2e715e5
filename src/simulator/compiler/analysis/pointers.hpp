// Where a pointer comes from, within one function. An access is checked against the object that its
// pointer was derived from, so an index that is wrong by any amount still names the right array.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "simulator/compiler/analysis/data_flow.hpp"

namespace wbsim {

struct Origin {
  ir::Value base;                        ///< The pointer before any indexing.
  const ir::Type* local_type = nullptr;  ///< Set if the base is a local variable.
  const ir::Type* outer_type = nullptr;  ///< What the last step selected from, if there was one.
  /// From the base, if nothing but the selection of members lies between the two.
  std::optional<std::uint64_t> member_offset = 0;

  bool is_local_array() const {
    return local_type != nullptr && local_type->is(ir::Type::Kind::array);
  }
};

/// Refers into its arguments, which must outlive it.
class Pointers {
 public:
  Pointers(const ir::Function& function, const DataFlow& data, const ir::Layout& layout);

  Origin origin(const ir::Value& pointer) const;

 private:
  /// The address that the value was loaded from, or `no_local`.
  ir::LocalId loaded_from(const ir::Value& value) const;
  /// The local array in which every value lies that the pointer variable is given.
  std::optional<ir::Value> sole_array_of(ir::LocalId variable) const;

  const DataFlow& data_;
  const ir::Layout& layout_;
  std::map<ir::LocalId, ir::Value> array_by_variable_;
};

}  // namespace wbsim
