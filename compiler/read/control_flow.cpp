// SPIR-V lets one block play several parts (a merge that is also a header, a header that is its own continue target)
// and lets a condition that leaves a construct go without a merge. The IR gives each part a block and each condition a
// merge, so most of the work here is adding the blocks that are missing.
#include "compiler/read/control_flow.h"

#include "ir/types.h"

namespace sheen::read {
namespace {

uint32_t wordAt(Instruction instruction, size_t index) {
  while (index-- > 0) instruction.word();
  return instruction.word();
}

// Calls `visit(value, label)` for each case.
template <class Visit>
void forEachCase(const Module& m, IdTable& ids, Instruction choice, Visit visit) {
  uint32_t width = bitWidth(m, m.typeOf(ids.value(choice.word())));
  choice.word();
  while (choice.more()) {
    uint64_t value = choice.word();
    if (width > 32) value |= uint64_t(choice.word()) << 32;
    if (width < 32) value &= (1U << width) - 1;
    visit(value, choice.word());
  }
}

}  // namespace

void ControlFlow::beginBlock(uint32_t label, Id block) {
  ids_[label].number = uint32_t(blocks_.size());
  Block& added = blocks_.emplace_back();
  added.label = label;
  added.id = block;
  added.firstPhi = uint32_t(parameters_.size());
}

void ControlFlow::addPhi(Id parameter, Instruction sources) {
  if (blocks_.size() == 1) malformed("a function's first block has a phi");
  parameters_.push_back(parameter);
  phiSources_.push_back(sources);
  ++blocks_.back().phiCount;
}

void ControlFlow::addBranch(Instruction branch, Location location) {
  blocks_.back().branch = branch;
  blocks_.back().location = location;
}

ControlFlow::Block& ControlFlow::blockAt(uint32_t label) {
  uint32_t number = ids_[label].number;
  if (number >= blocks_.size() || blocks_[number].label != label) malformed("id {} is no block of its function", label);
  return blocks_[number];
}

template <class Visitor>
void ControlFlow::forEachTarget(const Block& block, Visitor visitor) {
  if (block.branch.op == Op::Nop) return;
  visitor(blockAt(wordAt(block.branch, block.branch.op == Op::Branch ? 0 : 1)));
  if (block.branch.op == Op::BranchConditional) visitor(blockAt(wordAt(block.branch, 2)));
  if (block.branch.op == Op::Switch) {
    forEachCase(m, ids_, block.branch, [&](uint64_t, uint32_t label) { visitor(blockAt(label)); });
  }
}

// A depth-first walk that finds the back edges and counts the others.
void ControlFlow::discover() {
  stack_.assign(1, {blocks_.data(), nullptr});
  while (!stack_.empty()) {
    Block& block = *stack_.back().first;
    if (stack_.back().second) block.visit = Visit::Done;
    if (block.visit != Visit::Unseen) {
      stack_.pop_back();
      continue;
    }
    block.visit = Visit::Open;
    stack_.back().second = &block;
    assignRoles(block);
    forEachTarget(block, [&](Block& target) {
      if (std::exchange(target.lastSource, &block) == &block) return;
      if (target.visit != Visit::Open) {
        ++target.forwardEdges;
        stack_.emplace_back(&target, nullptr);
      } else if (target.merge.op != Op::LoopMerge || std::exchange(target.latch, &block)) {
        malformed("the back edge to block {} belongs to no structured loop", target.label);
      }
    });
  }
}

void ControlFlow::assignRoles(Block& block) {
  auto assign = [&](Block& target, Role role) {
    target.role = std::max(target.role, role);
    if (role != Role::Case) stack_.emplace_back(&target, nullptr);
  };
  if (block.merge.op == Op::Nop) return;
  bool isJoin = block.merge.op == Op::SelectionMerge && block.branch.op != Op::Switch;
  Block& merge = blockAt(wordAt(block.merge, 0));
  if (merge.role != Role::Continue) assign(merge, isJoin ? Role::Join : Role::Break);
  if (block.merge.op == Op::LoopMerge && wordAt(block.merge, 1) != block.label) {
    assign(blockAt(wordAt(block.merge, 1)), Role::Continue);
  }
  if (block.branch.op == Op::Switch) forEachTarget(block, [&](Block& target) { assign(target, Role::Case); });
}

std::pair<ControlFlow::Block*, ControlFlow::Block*> ControlFlow::exitAndRest(Block& block) {
  Block* onTrue = &blockAt(wordAt(block.branch, 1));
  Block* onFalse = &blockAt(wordAt(block.branch, 2));
  // The next case is reached only from the end of this one, so it is never the exit.
  auto rank = [&](const Block* target) {
    Role role = target->latch == &block ? Role::BackEdge : target->role;
    return role == Role::Case || role == Role::BackEdge ? -1 : int(role);
  };
  return rank(onTrue) >= rank(onFalse) ? std::pair(onTrue, onFalse) : std::pair(onFalse, onTrue);
}

Id ControlFlow::entranceOf(Block& block) {
  if (block.merge.op != Op::LoopMerge) return block.id;
  if (!block.entrance) {
    block.entrance = newForwardingBlock(m, block.id);
    unopenedLoops_.emplace_back(terminatorOf(m, block.entrance), &block);
  }
  return block.entrance;
}

// A merge that is also a continue target is the loop's, and the branches to it are continues.
Id ControlFlow::mergeFor(Block& block) {
  Block& merge = blockAt(wordAt(block.merge, 0));
  return merge.role == Role::Continue ? newUnreachableBlock(m, function_) : entranceOf(merge);
}

void ControlFlow::openLoop(Id jump, Block& header) {
  Block& continuing = blockAt(wordAt(header.merge, 1));
  Id continueBlock = &continuing == &header ? header.backTarget : entranceOf(continuing);
  Id merge = mergeFor(header);
  operands_ = {merge, continueBlock};
  operands_.insert(operands_.end(), m[jump].operands().begin(), m[jump].operands().end());
  wordAt(header.merge, 2);
  m.reshape(jump, Op::Loop, operands_, header.merge.rest().subspan(2));
  m[jump].location = header.location;
}

// The arguments are filled in later.
Id ControlFlow::jump(Id from, Block& source, Block& target) {
  bool opensLoop = target.merge.op == Op::LoopMerge && target.latch != &source && target.forwardEdges == 1 &&
                   target.role == Role::Plain;
  operands_.assign(target.phiCount + 1, Id{});
  operands_[0] = target.latch == &source ? target.backTarget : opensLoop ? target.id : entranceOf(target);
  Id branch = m.create(Op::Branch, {}, operands_);
  m[branch].location = source.location;
  m.append(from, branch);
  if (opensLoop) unopenedLoops_.emplace_back(branch, &target);
  if (target.phiCount > 0) {
    edges_.push_back({&source, branch, target.incoming});
    target.incoming = uint32_t(edges_.size());
  }
  return from;
}

Id ControlFlow::arm(Block& source, Block& target) {
  bool isOwn =
      target.role <= Role::Case && target.forwardEdges == 1 && target.phiCount == 0 && target.merge.op != Op::LoopMerge;
  return isOwn ? target.id : jump(newBlock(m, function_), source, target);
}

void ControlFlow::terminateCondition(Block& block) {
  Id condition = ids_.value(wordAt(block.branch, 0));
  Block& onTrue = blockAt(wordAt(block.branch, 1));
  Block& onFalse = blockAt(wordAt(block.branch, 2));
  Id at = block.id;
  auto append = [&](Op op, Ids operands, Words literals) {
    Id terminator = m.create(op, {}, operands, literals);
    m[terminator].location = block.location;
    m.append(at, terminator);
  };

  if (block.merge.op == Op::SelectionMerge) {
    Id merge = mergeFor(block);
    if (&onTrue == &onFalse) return append(Op::Once, {merge, arm(block, onTrue)}, {});
    if (blockAt(wordAt(block.merge, 0)).leftEarly) {
      Id body = newBlock(m, function_);
      append(Op::Once, {merge, body}, {});
      at = body;
      merge = newUnreachableBlock(m, function_);
    }
    return append(Op::If, {condition, merge, arm(block, onTrue), arm(block, onFalse)}, {wordAt(block.merge, 1)});
  }
  if (&onTrue == &onFalse) {
    jump(at, block, onTrue);
    return;
  }
  auto [exit, rest] = exitAndRest(block);
  Id leave = arm(block, *exit);
  Id merge = rest->role == Role::Plain ? arm(block, *rest) : jump(newBlock(m, function_), block, *rest);
  Id stay = newForwardingBlock(m, merge);
  append(Op::If, {condition, merge, exit == &onTrue ? leave : stay, exit == &onTrue ? stay : leave}, {0});
}

void ControlFlow::terminateSwitch(Block& block) {
  if (block.merge.op != Op::SelectionMerge) malformed("an OpSwitch has no OpSelectionMerge");
  auto caseArm = [&](uint32_t label) {
    Block& target = blockAt(label);
    if (!target.caseArm) {
      target.caseArm = arm(block, target);
      if (target.role == Role::Case && target.forwardEdges > 1) m[target.caseArm].flags.add(Flag::CaseLabel);
    }
    return target.caseArm;
  };
  std::vector<Id> operands{ids_.value(wordAt(block.branch, 0)), mergeFor(block), caseArm(wordAt(block.branch, 1))};
  std::vector<uint32_t> literals{wordAt(block.merge, 1)};
  forEachCase(m, ids_, block.branch, [&](uint64_t value, uint32_t label) {
    operands.push_back(caseArm(label));
    literals.insert(literals.end(), {uint32_t(value), uint32_t(value >> 32)});
  });
  forEachTarget(block, [](Block& target) { target.caseArm = {}; });

  Id terminator = operands.size() == 3 ? m.create(Op::Once, {}, {operands[1], operands[2]})
                                       : m.create(Op::Switch, {}, operands, literals);
  m[terminator].location = block.location;
  m.append(block.id, terminator);
}

void ControlFlow::terminate(Block& block) {
  switch (block.branch.op) {
    case Op::Branch: jump(block.id, block, blockAt(wordAt(block.branch, 0))); break;
    case Op::BranchConditional: terminateCondition(block); break;
    case Op::Switch: terminateSwitch(block); break;
    default: break;
  }
}

void ControlFlow::passArguments(Block& block) {
  auto forEachEdge = [&](auto visit) {
    for (uint32_t at = block.incoming; at != 0; at = edges_[at - 1].earlier) visit(edges_[at - 1]);
  };
  forEachEdge([](const Edge& edge) { edge.from->jumpToCurrent = edge.jump; });
  for (uint32_t phi = 0; phi < block.phiCount; ++phi) {
    for (Instruction sources = phiSources_[block.firstPhi + phi]; sources.more();) {
      uint32_t value = sources.word();
      if (Id jump = blockAt(sources.word()).jumpToCurrent) m[jump].operands()[1 + phi] = ids_.value(value);
    }
  }
  forEachEdge([](const Edge& edge) { edge.from->jumpToCurrent = {}; });
}

void ControlFlow::finishFunction(Id function) {
  function_ = function;
  if (blocks_.size() > 1 || blocks_[0].branch.op != Op::Nop) {
    discover();
    if (blocks_[0].merge.op == Op::LoopMerge) malformed("a function's first block is a loop header");
    for (Block& block : blocks_) {
      if (block.visit == Visit::Unseen) continue;
      if (block.phiCount > 0) setParameters(m, block.id, {&parameters_[block.firstPhi], block.phiCount});
      if (block.merge.op == Op::LoopMerge) {
        block.backTarget = wordAt(block.merge, 1) == block.label ? newForwardingBlock(m, block.id) : block.id;
      }
      if (block.branch.op == Op::BranchConditional && block.merge.op != Op::SelectionMerge) {
        auto [exit, rest] = exitAndRest(block);
        exit->leftEarly |= exit != rest && exit->role == Role::Join;
      }
    }
    for (Block& block : blocks_) {
      if (block.visit != Visit::Unseen) terminate(block);
    }
    for (Block& block : blocks_) {
      if (block.incoming != 0) passArguments(block);
    }
    while (!unopenedLoops_.empty()) {
      auto [branch, header] = popBack(unopenedLoops_);
      openLoop(branch, *header);
    }
    order_.restore(function);
  }
  blocks_.clear();
  parameters_.clear();
  phiSources_.clear();
  edges_.clear();
}

}  // namespace sheen::read
