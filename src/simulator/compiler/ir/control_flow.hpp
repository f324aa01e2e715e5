// The shape of a function, from its branches alone. `for`, `while`, `do` and `goto` leave different
// labels behind but the same graph. A block is named by its index in the function.
#pragma once

#include <cstddef>
#include <vector>

#include "simulator/compiler/ir/module.hpp"

namespace wbsim::ir {

using BlockIndex = std::size_t;
using BlockSet = std::vector<bool>;

/// The blocks that can go round through one header. Every cycle in the graph passes through a
/// latch of some loop, even one that a `goto` enters in the middle.
struct Loop {
  BlockIndex header;
  std::vector<BlockIndex> latches;  ///< Those that branch back to the header, in order.
  BlockSet blocks;
  BlockIndex first;  ///< The lowest index among the blocks.
  BlockIndex last;

  bool contains(BlockIndex block) const { return blocks[block]; }
};

class ControlFlow {
 public:
  explicit ControlFlow(const Function& function);

  std::size_t size() const { return successors_.size(); }
  const std::vector<BlockIndex>& successors(BlockIndex block) const { return successors_[block]; }
  /// Without those that the entry never leads to.
  const std::vector<BlockIndex>& predecessors(BlockIndex block) const {
    return predecessors_[block];
  }

  /// The blocks that one or more steps lead to, or come from.
  BlockSet reachable_from(BlockIndex block) const;
  BlockSet leading_to(BlockIndex block) const;

  /// Whether every way from the entry to `later` passes through `earlier`.
  bool dominates(BlockIndex earlier, BlockIndex later) const;

  /// In the order of their headers.
  const std::vector<Loop>& loops() const { return loops_; }

  /// The blocks whose branch decides whether `block` runs: one way it must, and another way it need
  /// not. With a loop, the question is whether it runs in the same round.
  std::vector<BlockIndex> deciders_of(BlockIndex block, const Loop* loop = nullptr) const;

 private:
  std::vector<BlockIndex> in_reverse_postorder() const;
  void find_dominators(const std::vector<BlockIndex>& order);
  Loop loop_at(BlockIndex header, const std::vector<BlockIndex>& latches) const;

  std::vector<std::vector<BlockIndex>> successors_, predecessors_;
  std::vector<std::size_t> rank_;      ///< In reverse postorder.
  std::vector<BlockIndex> dominator_;  ///< The nearest.
  std::vector<Loop> loops_;
};

}  // namespace wbsim::ir
