#include "simulator/compiler/analysis/loops.hpp"

#include <algorithm>

namespace wbsim {
namespace {

using ir::Instruction;
using ir::Opcode;

/// Its address, if the instruction reads what another thread may be about to write.
const ir::Value* volatile_source(const DataFlow& data, const Instruction& instruction) {
  const bool is_volatile = instruction.is_bulk_access() ? !instruction.operands[3].is_integer(0)
                                                        : instruction.has(ir::Flag::volatile_);
  return is_volatile ? data.memory_read_by(instruction) : nullptr;
}

/// What a volatile read gives does not follow from its address, so a slice ends there.
SliceRules up_to_volatile_reads(const DataFlow& data, const ir::Loop* loop, bool follows_control) {
  return {loop, follows_control,
          [&data](const Instruction& read) { return volatile_source(data, read) != nullptr; }};
}

DataFlow::Instructions exits_of(const FunctionFacts& facts, const ir::Loop& loop) {
  DataFlow::Instructions exits;
  const auto is_inside = [&](ir::BlockIndex block) { return loop.contains(block); };
  for (ir::BlockIndex block = loop.first; block <= loop.last; ++block) {
    if (is_inside(block) && !std::ranges::all_of(facts.control.successors(block), is_inside)) {
      exits.push_back(&facts.branch_of(block));
    }
  }
  return exits;
}

Slice what_exits_test(const FunctionFacts& facts, const ir::Loop& loop) {
  return facts.data.slice_of(exits_of(facts, loop), up_to_volatile_reads(facts.data, &loop, true));
}

/// Whether the slice reads what the instruction writes: in a variable, or through a reference.
bool reads_back(const DataFlow& data, const Slice& slice, const Instruction& write) {
  if (!write.is(Opcode::store) || data.variable_at(write.pointer()) != ir::no_local) {
    return slice.instructions.contains(&write);
  }
  return std::ranges::any_of(slice.instructions, [&](const Instruction* read) {
    const ir::Value* source = data.memory_read_by(*read);
    return source != nullptr && volatile_source(data, *read) == nullptr &&
           data.is_same(*source, write.pointer());
  });
}

/// `++i`, `p = p->next`, or an iterator's `++it`, which is a call made only for its effect.
bool steps_what_is_tested(const DataFlow& data, const ir::Loop& loop, const Slice& tested,
                          const Instruction& write) {
  if (write.calls_function()) return data.uses(write.id).empty() && reads_back(data, tested, write);
  if ((!write.is(Opcode::store) && !write.is_bulk_access()) || !reads_back(data, tested, write)) {
    return false;
  }
  const ir::Value& new_value = write.operands[write.is(Opcode::store) ? 0 : 1];
  const SliceRules rules = up_to_volatile_reads(data, &loop, false);
  return reads_back(data, data.slice_of(write, new_value, rules), write);
}

DataFlow::Instructions steps_of(const FunctionFacts& facts, const ir::Loop& loop,
                                const Slice& tested) {
  DataFlow::Instructions steps;
  for (ir::BlockIndex block = loop.first; block <= loop.last; ++block) {
    const auto passes = [&](ir::BlockIndex latch) { return facts.control.dominates(block, latch); };
    if (!loop.contains(block) || !std::ranges::all_of(loop.latches, passes)) continue;
    for (const Instruction& write : facts.function.blocks[block].instructions) {
      if (steps_what_is_tested(facts.data, loop, tested, write)) steps.push_back(&write);
    }
  }
  return steps;
}

class PollFinder {
 public:
  void search(const FunctionFacts& facts, const ir::Loop& loop) {
    const DataFlow& data = facts.data;
    const Slice tested = what_exits_test(facts, loop);
    const DataFlow::Instructions steps = steps_of(facts, loop, tested);
    for (const Instruction* read : tested.instructions) {
      const ir::Value* source = volatile_source(data, *read);
      if (source == nullptr && facts.all.callee_of(*read) == nullptr) continue;
      // A loop that looks somewhere else in each round is searching, not waiting.
      const Slice place = data.slice_of({read}, {&loop});
      const auto moves_it = [&](const Instruction* step) { return reads_back(data, place, *step); };
      if (std::ranges::any_of(steps, moves_it)) continue;
      add(facts, *read);
      if (source != nullptr) add_first_reads(data, tested, *source);
    }
  }

  std::set<const Instruction*> polls;

 private:
  void add(const FunctionFacts& facts, const Instruction& read) {
    if (volatile_source(facts.data, read) != nullptr) polls.insert(&read);
    const FunctionFacts* callee = facts.all.callee_of(read);
    if (callee == nullptr || facts.data.uses(read.id).empty() || !asked_.insert(callee).second)
      return;
    const SliceRules rules = up_to_volatile_reads(callee->data, nullptr, true);
    for (const Instruction* inner : callee->data.slice_of(callee->returns(), rules).instructions) {
      add(*callee, *inner);
    }
  }

  void add_first_reads(const DataFlow& data, const Slice& tested, const ir::Value& polled) {
    const Slice before = data.slice_of({tested.outside.begin(), tested.outside.end()},
                                       up_to_volatile_reads(data, nullptr, false));
    for (const Instruction* read : before.instructions) {
      const ir::Value* source = volatile_source(data, *read);
      if (source != nullptr && data.is_same(*source, polled)) polls.insert(read);
    }
  }

  std::set<const FunctionFacts*> asked_;
};

}  // namespace

bool is_counted(const FunctionFacts& facts, const ir::Loop& loop) {
  return !steps_of(facts, loop, what_exits_test(facts, loop)).empty();
}

std::set<const Instruction*> find_polls(const ModuleFacts& all) {
  const auto reads_volatile = [](const FunctionFacts& facts) {
    return std::ranges::any_of(facts.function.instructions(), [&](const Instruction& read) {
      return volatile_source(facts.data, read) != nullptr;
    });
  };
  if (std::ranges::none_of(all.functions(), reads_volatile)) return {};  // As in most programs.

  PollFinder finder;
  for (const FunctionFacts& facts : all.functions()) {
    for (const ir::Loop& loop : facts.control.loops()) finder.search(facts, loop);
  }
  return std::move(finder.polls);
}

}  // namespace wbsim
