// Host code is large and arbitrary: all of the standard library, exceptions, assembly. The passes
// need a few instructions of a few functions, so the rest is carried through as the text that it is.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

/// One function's instructions, in order and without their blocks. Allocas, loads, stores,
/// getelementptrs and calls are read, and all others are `Opcode::carried`.
struct CarriedBody {
  std::vector<Instruction> instructions;
  std::vector<std::string_view> spellings;  ///< Of its locals.
};

/// Refers into the text, which must outlive it.
class CarriedModule {
 public:
  explicit CarriedModule(std::string_view text);

  bool defines_function(const std::string& name) const { return defined_.contains(name); }

  /// Reads the functions that mention a symbol whose name is `wanted`.
  std::vector<CarriedBody> bodies_mentioning(
      const std::function<bool(const std::string&)>& wanted) const;

  /// Calls a function that returns nothing just before `next`, and at the same line of the source.
  void call_before(const CarriedBody& body, const Instruction& next, std::string callee,
                   std::vector<Value> arguments);
  /// The new name must be plain letters, digits and underscores.
  void rename(const std::string& from, const std::string& to);

  std::string text() const;

 private:
  struct Mention {
    std::string_view spelling;  ///< Without the `@`.
    std::size_t body;           ///< Its index, or `outside`.
  };
  struct Patch {
    std::size_t removed;
    std::string added;
  };
  static constexpr std::size_t outside = ~std::size_t{0};

  CarriedBody read_body(std::string_view lines) const;
  std::size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }

  std::string_view text_;
  std::vector<std::string_view> bodies_;
  std::set<std::string> defined_;
  std::unordered_map<std::string, std::vector<Mention>> mentions_;
  std::multimap<std::size_t, Patch> patches_;  ///< By offset.
  std::set<std::string> declarations_;
};

}  // namespace wbsim::ir
