#include "simulator/compiler/analysis/guesses.hpp"

#include <map>
#include <vector>

namespace wbsim {
namespace {

using ir::Instruction;

/// Which two of a function's parameters end up as an atomicCAS's.
struct Comparison {
  std::size_t address;
  std::size_t expected;
};

bool is_atomic_cas(const FunctionFacts& facts) {
  return facts.is_in_library && (facts.name == "atomicCAS" || facts.name == "atomicCAS_block" ||
                                 facts.name == "atomicCAS_system");
}

class GuessFinder {
 public:
  /// Also finds the guesses within the function, the first time that it is asked.
  const std::vector<Comparison>& comparisons_of(const FunctionFacts* facts) {
    const auto [known, is_new] = comparisons_.try_emplace(facts);
    if (!is_new || facts == nullptr) return known->second;
    if (is_atomic_cas(*facts)) return known->second = {{0, 1}};

    std::vector<Comparison> passed_on;
    for (const Instruction& call : facts->function.instructions()) {
      for (const Comparison& comparison : comparisons_of(facts->all.callee_of(call))) {
        const ir::Value& address = call.operands.at(comparison.address);
        const Slice expected =
            facts->data.slice_of(call, call.operands.at(comparison.expected), rules_for(*facts));
        mark_reads(*facts, expected, address);
        mark_reads(*facts, conditions_for(*facts, call), address);
        const auto parameter = facts->data.parameter_index(facts->data.simplest_form(address));
        for (const std::size_t source : expected.parameters) {
          if (parameter && source != parameter) passed_on.push_back({*parameter, source});
        }
      }
    }
    return known->second = std::move(passed_on);
  }

  std::set<const Instruction*> guesses;

 private:
  /// A value is followed back to where memory supplied it: by a read, or by an earlier atomicCAS.
  SliceRules rules_for(const FunctionFacts& facts) {
    return {.stops_at = [this, &facts](const Instruction& instruction) {
      return facts.data.memory_read_by(instruction) != nullptr ||
             !comparisons_of(facts.all.callee_of(instruction)).empty();
    }};
  }

  /// As in `if (*slot == empty) atomicCAS(slot, empty, key)`.
  Slice conditions_for(const FunctionFacts& facts, const Instruction& call) {
    std::set<ir::BlockIndex> seen;
    DataFlow::Instructions branches;
    for (std::vector open{facts.data.block_of(call)}; !open.empty();) {
      const ir::BlockIndex block = open.back();
      open.pop_back();
      for (const ir::BlockIndex decider : facts.control.deciders_of(block)) {
        if (!seen.insert(decider).second) continue;
        open.push_back(decider);
        branches.push_back(&facts.branch_of(decider));
      }
    }
    return facts.data.slice_of(branches, rules_for(facts));
  }

  void mark_reads(const FunctionFacts& facts, const Slice& slice, const ir::Value& address) {
    for (const Instruction* instruction : slice.instructions) {
      const ir::Value* source = facts.data.memory_read_by(*instruction);
      if (source != nullptr && facts.data.is_same(*source, address)) guesses.insert(instruction);

      const FunctionFacts* callee = facts.all.callee_of(*instruction);
      if (callee == nullptr || !comparisons_of(callee).empty()) continue;
      for (std::size_t index = 0; index < callee->function.parameters.size(); ++index) {
        if (!facts.data.is_same(instruction->operands.at(index), address)) continue;
        if (callee->is_in_library) guesses.insert(instruction);
        if (callee->is_in_library || !readers_.emplace(callee, index).second) continue;
        mark_reads(*callee, callee->data.slice_of(callee->returns(), rules_for(*callee)),
                   callee->function.parameters[index].value);
      }
    }
  }

  std::map<const FunctionFacts*, std::vector<Comparison>> comparisons_;
  /// The functions that were called to read a guess, each with the parameter that says where.
  std::set<std::pair<const FunctionFacts*, std::size_t>> readers_;
};

}  // namespace

std::set<const Instruction*> find_guesses(const ModuleFacts& all) {
  GuessFinder finder;
  for (const FunctionFacts& facts : all.functions()) finder.comparisons_of(&facts);
  return std::move(finder.guesses);
}

}  // namespace wbsim
