// Structured control flow. A terminator that opens a construct names the block where it ends, its merge:
//
//   If      condition, merge, then, else            literal: SelectionControl
//   Switch  selector, merge, default, cases...      literals: SelectionControl, then two words for each case's value
//   Once    merge, body                             a region that runs once and can be left early
//   Loop    merge, continue, header, arguments...   literals: LoopControl and its parameters
//   Branch  target, arguments...
//
// The rules, which the verifier checks:
// - Only Branch and Loop pass arguments. The targets of If, Switch and Once have no parameters and no other
//   predecessor, so every edge has a block of its own to put code in. (But a CaseLabel block stays empty.)
// - A Branch may go to the merge of any Switch, Once or Loop around it, or to a Loop's continue block, from any depth.
//   An If's merge, the next case and the loop's header are reached only from the end of an arm, case or continue part.
// - Blocks are listed in structured order: a construct's blocks lie between its terminator and its merge, the continue
//   part last. So walking the list meets every value before its uses.
// - The only unreachable blocks are merge and continue blocks, which then hold just Unreachable.
#pragma once

#include "ir/module.h"

namespace sheen {

// None if the instruction or its block has been removed.
inline Id functionOf(const Module& m, Id inst) { return m[m[inst].parent].parent; }
inline Id terminatorOf(const Module& m, Id block) { return m.last(block); }
inline Ids parametersOf(const Module& m, Id block) { return m[block].operands(); }
inline Ids functionParameters(const Module& m, Id function) { return parametersOf(m, m.first(function)); }

inline bool opensConstruct(Op op) { return op == Op::If || op == Op::Switch || op == Op::Once || op == Op::Loop; }

// Kill and its like.
inline bool endsInvocation(Op op) {
  return isTerminator(op) && !opensConstruct(op) && op != Op::Branch && op != Op::Return && op != Op::Unreachable;
}

inline size_t mergeIndex(Op op) { return op == Op::If || op == Op::Switch ? 1 : 0; }
inline Id mergeOf(const Inst& construct) { return construct.operand(mergeIndex(construct.op)); }
inline void setMerge(Inst& construct, Id block) { construct.operands()[mergeIndex(construct.op)] = block; }

inline Id thenBlock(const Inst& branch) { return branch.operand(2); }
inline Id elseBlock(const Inst& branch) { return branch.operand(3); }
inline Id continueOf(const Inst& loop) { return loop.operand(1); }
inline Id headerOf(const Inst& loop) { return loop.operand(2); }
inline Id defaultCase(const Inst& choice) { return choice.operand(2); }
inline Ids caseBlocks(const Inst& choice) { return choice.operands().subspan(3); }
inline uint64_t caseValue(const Inst& choice, size_t index) {
  return uint64_t(choice.literal(2 + 2 * index)) << 32 | choice.literal(1 + 2 * index);
}

inline void setCaseValue(Inst& choice, size_t index, uint64_t value) {
  choice.literals()[1 + 2 * index] = uint32_t(value);
  choice.literals()[2 + 2 * index] = uint32_t(value >> 32);
}

// A Switch lists a block once for each value that leads to it.
inline Ids successorsOf(const Inst& terminator) {
  switch (terminator.op) {
    case Op::Branch: return terminator.operands().first(1);
    case Op::Loop: return terminator.operands().subspan(2, 1);
    case Op::Once: return terminator.operands().subspan(1);
    case Op::If:
    case Op::Switch: return terminator.operands().subspan(2);
    default: return {};
  }
}

// Where an If or Switch goes for this value of its condition or selector.
inline Id takenSuccessor(const Inst& choice, uint64_t value) {
  if (choice.op == Op::If) return value != 0 ? thenBlock(choice) : elseBlock(choice);
  for (size_t i = 0; i < caseBlocks(choice).size(); ++i) {
    if (caseValue(choice, i) == value) return caseBlocks(choice)[i];
  }
  return defaultCase(choice);
}

// Of a Branch or Loop.
inline size_t firstArgument(const Inst& jump) { return jump.op == Op::Loop ? 3 : 1; }
inline Id targetOf(const Inst& jump) { return jump.operand(firstArgument(jump) - 1); }
inline Ids argumentsOf(const Inst& jump) { return jump.operands().subspan(firstArgument(jump)); }
inline bool passesArguments(Op op) { return op == Op::Branch || op == Op::Loop; }

// Debug records count for nothing in these two.
inline uint32_t codeSize(const Module& m, Id block) {
  uint32_t size = 0;
  for (Id id : m.children(block)) size += isDebugRecord(m[id].op) ? 0 : 1;
  return size;
}

// Where a block that holds nothing but a Branch goes; otherwise none.
inline Id forwardsTo(const Module& m, Id block) {
  const Inst* first = &m[m.first(block)];
  while (isDebugRecord(first->op)) first = &m[first->next];
  return first->op == Op::Branch ? targetOf(*first) : Id{};
}

}  // namespace sheen
