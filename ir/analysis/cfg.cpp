#include "ir/analysis/cfg.h"

#include "ir/error.h"
#include "ir/limits.h"

namespace sheen {

void Cfg::analyse(Id function) {
  blocks_.clear();
  if (m.first(function) == m.last(function) && successorsOf(m[terminatorOf(m, m.first(function))]).empty()) {
    // Most functions. Position 0 is the table's default, so there is seldom anything to write.
    if (position(m.first(function)) != 0) positions_[m.first(function)] = 0;
    blocks_.push_back({m.first(function), terminatorOf(m, m.first(function))});
    return;
  }
  blocks_.reserve(32);
  positions_[Id{m.idBound()}] = 0;
  for (Id block : m.children(function)) {
    positions_[block] = uint32_t(blocks_.size());
    blocks_.push_back({block, terminatorOf(m, block)});
  }
  findNesting();
  findPredecessors();
  findDominators();
}

// Counts the edges too, to save a walk.
void Cfg::findNesting() {
  Block context;
  for (Block& block : blocks_) {
    if (context.enclosing && mergeOf(m[context.enclosing]) == block.id) context = around(context.enclosing);
    block.enclosing = context.enclosing;
    block.breakable = context.breakable;
    block.loop = context.loop;
    block.depth = context.depth;

    Id id = block.end;
    const Inst& terminator = m[id];
    for (Id successor : successorsOf(terminator)) ++blocks_[position(successor)].predecessorCount;
    if (!opensConstruct(terminator.op)) continue;
    if (++context.depth > limits::kControlNesting) {
      failAt(m, id, "control flow nests deeper than the limit of {}", limits::kControlNesting);
    }
    context.enclosing = id;
    blocks_[position(mergeOf(terminator))].owner = id;
    if (terminator.op != Op::If) context.breakable = id;
    if (terminator.op == Op::Loop) {
      context.loop = id;
      blocks_[position(continueOf(terminator))].owner = id;
      blocks_[position(headerOf(terminator))].owner = id;
    }
  }
}

void Cfg::findPredecessors() {
  uint32_t total = 0;
  for (Block& block : blocks_) {
    block.firstPredecessor = total;
    total += std::exchange(block.predecessorCount, 0);
  }
  predecessors_.resize(total);
  for (const Block& block : blocks_) {
    for (Id successor : successorsOf(m[block.end])) {
      Block& target = blocks_[position(successor)];
      uint32_t end = target.firstPredecessor + target.predecessorCount;
      if (target.predecessorCount > 0 && predecessors_[end - 1] == block.id) continue;
      predecessors_[end] = block.id;
      ++target.predecessorCount;
    }
  }
}

// Cooper, Harvey and Kennedy's algorithm. In structured order one pass is enough, and taking the predecessors from the
// last keeps a long row of exits linear.
void Cfg::findDominators() {
  for (uint32_t at = 1; at < blocks_.size(); ++at) {
    Block& block = blocks_[at];
    uint32_t common = at;
    for (uint32_t i = block.predecessorCount; i-- > 0;) {
      uint32_t other = position(predecessors_[block.firstPredecessor + i]);
      if (other >= at) continue;
      if (common == at) common = other;
      while (common != other) {
        uint32_t& later = common > other ? common : other;
        later = blocks_[later].dominator;
      }
    }
    block.dominator = common < at ? common : std::min(at - 1, position(m[block.owner].parent));
  }
  // Going backwards, a block's own subtree is complete before it takes its place in its dominator's.
  for (size_t at = blocks_.size(); at-- > 1;) {
    Block& above = blocks_[blocks_[at].dominator];
    blocks_[at].treeStart = above.treeSize;
    above.treeSize += blocks_[at].treeSize;
  }
  for (Block& block : std::span(blocks_).subspan(1)) block.treeStart += blocks_[block.dominator].treeStart;
}

}  // namespace sheen
