#pragma once

#include "ir/control.h"

namespace sheen {

// Predecessors, dominators and nesting of one function's blocks, which must be in structured order. One of these
// serves any number of functions in turn, so that its table is allocated once.
class Cfg {
 public:
  struct Block {
    Id id;
    Id end;        // its terminator at the time
    Id owner;      // the terminator that names this block as its merge, continue block or header
    Id enclosing;  // the innermost construct around the block
    Id breakable;  // the innermost Loop, Switch or Once around it
    Id loop;       // the innermost Loop around it
    uint32_t depth = 0;
    uint32_t dominator = 0;  // the immediate one's position
    uint32_t firstPredecessor = 0;
    uint32_t predecessorCount = 0;
    uint32_t treeStart = 0;  // the blocks that this one dominates, as a range of the dominator tree's preorder
    uint32_t treeSize = 1;
  };

  explicit Cfg(const Module& module) : m(module) {}
  void analyse(Id function);

  std::span<const Block> blocks() const { return blocks_; }
  uint32_t position(Id block) const { return positions_.get(block); }
  const Block& operator[](Id block) const { return blocks_[position(block)]; }
  // Where the instruction's block stands.
  const Block& around(Id inst) const { return (*this)[m[inst].parent]; }

  // In list order, so a loop's header has its back edge last.
  Ids predecessors(Id block) const {
    const Block& info = (*this)[block];
    return {predecessors_.data() + info.firstPredecessor, info.predecessorCount};
  }
  bool dominates(Id above, Id below) const {
    const Block& top = (*this)[above];
    return (*this)[below].treeStart - top.treeStart < top.treeSize;
  }
  // Whether `block` lies between the construct's terminator and its merge.
  bool isInside(Id block, Id construct) const {
    return position(block) > position(m[construct].parent) && position(block) < position(mergeOf(m[construct]));
  }
  bool isInContinuePart(Id block, Id loop) const {
    return isInside(block, loop) && position(block) >= position(continueOf(m[loop]));
  }
  bool continuesOnlyAtEnd(Id loop) const {
    Ids sources = predecessors(continueOf(m[loop]));
    return sources.size() == 1 && (*this)[sources[0]].enclosing == loop;
  }
  // The last block of the loop's own level that dominates every `continue`.
  Id blockBeforeContinues(Id loop) const {
    const Block* block = &blocks_[(*this)[continueOf(m[loop])].dominator];
    while (block->enclosing != loop) block = &around(block->enclosing);
    return block->id;
  }
  bool isHeader(Id block) const {
    const Inst& owner = m[(*this)[block].owner];
    return owner.op == Op::Loop && headerOf(owner) == block;
  }

 private:
  void findNesting();
  void findPredecessors();
  void findDominators();

  const Module& m;
  Table<Block> blocks_;
  std::vector<Id> predecessors_;
  IdMap<uint32_t> positions_;
};

}  // namespace sheen
