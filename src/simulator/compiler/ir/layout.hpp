// Sizes and offsets, as the module's own data layout gives them. They differ between targets even
// where C++'s do not: clang adds padding to a type wherever its target's rules would fall short.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/compiler/ir/instruction.hpp"

namespace wbsim::ir {

/// How far a `getelementptr` moves its pointer: `bytes`, plus each index times its stride.
struct Displacement {
  struct Step {
    Value index;
    std::uint64_t stride;
  };

  std::int64_t bytes = 0;
  std::vector<Step> steps;
};

/// All answers are in bytes. Asking about a type that has no size throws CompileError.
class Layout {
 public:
  /// An empty description stands for LLVM's defaults.
  explicit Layout(std::string_view description = {});

  /// The distance between the elements of an array of this type.
  std::uint64_t size_of(const Type& type) const;
  std::uint64_t alignment_of(const Type& type) const;
  /// Where an element or member starts.
  std::uint64_t offset_of(const Type& aggregate, std::uint64_t index) const;
  Displacement displacement_of(const Instruction& element_pointer) const;
  /// The integer that is as wide as a pointer.
  Type address_type() const { return Type::integer(8 * size_of(ptr)); }

  const std::string& description() const { return description_; }

 private:
  struct Extent {
    std::uint64_t size;
    std::uint64_t alignment;
  };
  using AlignmentByBits = std::map<std::uint64_t, std::uint64_t>;

  void read_rule(std::string_view rule);
  Extent extent_of(const Type& type) const;
  /// Of the first `count` members, without padding behind the last.
  Extent extent_of_members(const Type& structure, std::uint64_t count) const;

  std::string description_;
  std::map<std::uint64_t, Extent> pointers_{{0, {8, 8}}};  ///< By address space.
  AlignmentByBits integers_{{1, 1}, {8, 1}, {16, 2}, {32, 4}, {64, 4}};
  AlignmentByBits reals_;
  AlignmentByBits vectors_;
};

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace wbsim::ir
