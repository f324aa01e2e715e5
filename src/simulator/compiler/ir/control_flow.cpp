#include "simulator/compiler/ir/control_flow.hpp"

#include <algorithm>
#include <utility>

namespace wbsim::ir {
namespace {

constexpr BlockIndex no_block = ~BlockIndex{0};

/// Follows the edges from the `open` blocks, marking each block that it comes to. It does not go on
/// from one that is marked already.
BlockSet flood(const std::vector<std::vector<BlockIndex>>& edges, std::vector<BlockIndex> open,
               BlockSet marked) {
  while (!open.empty()) {
    const BlockIndex block = open.back();
    open.pop_back();
    for (const BlockIndex next : edges[block]) {
      if (!marked[next]) open.push_back(next);
      marked[next] = true;
    }
  }
  return marked;
}

}  // namespace

ControlFlow::ControlFlow(const Function& function)
    : successors_(function.blocks.size()),
      predecessors_(size()),
      rank_(size(), no_block),
      dominator_(size(), no_block) {
  std::vector<BlockIndex> index_of(function.local_count, no_block);
  for (BlockIndex block = 0; block < size(); ++block)
    index_of[function.blocks[block].label] = block;
  for (BlockIndex block = 0; block < size(); ++block) {
    for (const LocalId label : function.blocks[block].instructions.back().labels) {
      successors_[block].push_back(index_of[label]);
    }
  }

  const std::vector<BlockIndex> order = in_reverse_postorder();
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    rank_[order[rank]] = rank;
    for (const BlockIndex next : successors_[order[rank]])
      predecessors_[next].push_back(order[rank]);
  }
  find_dominators(order);

  for (BlockIndex header = 0; header < size(); ++header) {
    std::vector<BlockIndex> latches = predecessors_[header];
    std::erase_if(latches, [&](BlockIndex from) { return rank_[from] < rank_[header]; });
    std::ranges::sort(latches);
    if (!latches.empty()) loops_.push_back(loop_at(header, latches));
  }
}

std::vector<BlockIndex> ControlFlow::in_reverse_postorder() const {
  std::vector<BlockIndex> order;
  BlockSet seen(size());
  seen.at(0) = true;
  // Each block on the path, with the number of its successors that have been tried.
  for (std::vector<std::pair<BlockIndex, std::size_t>> path{{0, 0}}; !path.empty();) {
    auto& [block, tried] = path.back();
    if (tried == successors_[block].size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const BlockIndex next = successors_[block][tried++]; !seen.at(next)) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

// A block's nearest dominator is the nearest that its predecessors have in common. Going round in
// reverse postorder until nothing changes settles that in two or three rounds.
void ControlFlow::find_dominators(const std::vector<BlockIndex>& order) {
  const auto nearest_common = [&](BlockIndex one, BlockIndex other) {
    while (one != other) {
      BlockIndex& deeper = rank_[one] > rank_[other] ? one : other;
      deeper = dominator_[deeper];
    }
    return one;
  };
  dominator_[0] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockIndex block : std::span(order).subspan(1)) {
      BlockIndex nearest = no_block;
      for (const BlockIndex from : predecessors_[block]) {
        if (dominator_[from] == no_block) continue;
        nearest = nearest == no_block ? from : nearest_common(nearest, from);
      }
      changed |= std::exchange(dominator_[block], nearest) != nearest;
    }
  }
}

bool ControlFlow::dominates(BlockIndex earlier, BlockIndex later) const {
  if (dominator_[later] == no_block) return false;
  while (later != earlier && later != 0) later = dominator_[later];
  return later == earlier;
}

Loop ControlFlow::loop_at(BlockIndex header, const std::vector<BlockIndex>& latches) const {
  BlockSet blocks(size());
  blocks[header] = true;
  std::vector<BlockIndex> open = latches;
  std::erase(open, header);
  for (const BlockIndex latch : open) blocks[latch] = true;
  Loop loop{header, latches, flood(predecessors_, open, blocks), header, header};

  // With a second way in, the search backwards has run out through it.
  const bool is_natural =
      std::ranges::all_of(latches, [&](BlockIndex latch) { return dominates(header, latch); });
  const BlockSet inside = is_natural ? loop.blocks : reachable_from(header);
  for (BlockIndex block = 0; block < size(); ++block) {
    loop.blocks[block] = loop.blocks[block] && inside[block];
    if (!loop.contains(block)) continue;
    loop.first = std::min(loop.first, block);
    loop.last = std::max(loop.last, block);
  }
  return loop;
}

BlockSet ControlFlow::reachable_from(BlockIndex block) const {
  return flood(successors_, {block}, BlockSet(size()));
}

BlockSet ControlFlow::leading_to(BlockIndex block) const {
  return flood(predecessors_, {block}, BlockSet(size()));
}

std::vector<BlockIndex> ControlFlow::deciders_of(BlockIndex block, const Loop* loop) const {
  const auto is_inside = [&](BlockIndex other) { return loop == nullptr || loop->contains(other); };
  const auto ends_round = [&](BlockIndex next) {
    return loop != nullptr && (next == loop->header || !loop->contains(next));
  };

  // From which blocks can the end be reached without passing this one?
  BlockSet marked(size());
  std::vector<BlockIndex> ends;
  for (BlockIndex other = 0; other < size(); ++other) {
    const bool is_barred = other == block || !is_inside(other);
    const bool is_end =
        successors_[other].empty() || std::ranges::any_of(successors_[other], ends_round);
    marked[other] = is_barred || is_end;
    if (is_end && !is_barred) ends.push_back(other);
  }
  BlockSet can_avoid = flood(predecessors_, ends, marked);
  can_avoid[block] = false;

  std::vector<BlockIndex> deciders;
  const auto may_miss = [&](BlockIndex next) { return ends_round(next) || can_avoid[next]; };
  for (BlockIndex other = 0; other < size(); ++other) {
    const auto ways = std::ranges::count_if(successors_[other], may_miss);
    if (is_inside(other) && ways != 0 && ways != std::ssize(successors_[other])) {
      deciders.push_back(other);
    }
  }
  return deciders;
}

}  // namespace wbsim::ir
