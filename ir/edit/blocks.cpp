#include "ir/edit/blocks.h"

#include "ir/builder.h"

namespace sheen {
namespace {

// The blocks that a terminator names, in the order that a depth-first walk must take them for the reversed postorder
// to be structured: the merge, the continue block, then the successors from last to first.
Id nthNamedBlock(const Inst& terminator, uint32_t n) {
  if (opensConstruct(terminator.op) && n-- == 0) return mergeOf(terminator);
  if (terminator.op == Op::Loop && n-- == 0) return continueOf(terminator);
  Ids successors = successorsOf(terminator);
  if (n >= successors.size()) return {};
  if (terminator.op == Op::Switch) return n == 0 ? defaultCase(terminator) : successors[successors.size() - n];
  return successors[successors.size() - 1 - n];
}

}  // namespace

Id newBlock(Module& m, Id function, Id before) {
  Id block = m.create(Op::Block);
  m.insert(function, before, block);
  return block;
}

Id newUnreachableBlock(Module& m, Id function, Id before) {
  Id block = newBlock(m, function, before);
  m.append(block, m.create(Op::Unreachable));
  return block;
}

Id newForwardingBlock(Module& m, Id target, Id before) {
  Id block = newBlock(m, m[target].parent, before);
  std::vector<Id> parameters = parametersOf(m, target).copy();
  for (Id& parameter : parameters) parameter = m.duplicate(parameter);
  setParameters(m, block, parameters);
  Builder(m).atEnd(block).branch(target, parameters);
  return block;
}

Id newParameter(Module& m, Id block, Id type, Name name) {
  Id parameter = m.create(Op::FunctionParameter, type);
  m[parameter].parent = block;
  m[parameter].name = name;
  return parameter;
}

void setParameters(Module& m, Id block, Ids parameters) {
  for (Id parameter : parameters) m[parameter].parent = block;
  m.setOperands(block, parameters);
}

void setArguments(Module& m, Id jump, Ids arguments) {
  std::vector<Id> operands = Ids(m[jump].operands().first(firstArgument(m[jump]))).copy();
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  m.setOperands(jump, operands);
}

void redirect(Module& m, Id branch, Id target, Ids arguments) {
  m[branch].operands()[0] = target;
  setArguments(m, branch, arguments);
}

void moveInstructions(Module& m, Id first, Id block) {
  for (Id id : Module::Children(m, first)) {
    m.unlink(id);
    m.append(block, id);
  }
}

Id splitBlock(Module& m, Id first) {
  const Inst& old = m[m[first].parent];
  Id rest = newBlock(m, old.parent, old.next);
  moveInstructions(m, first, rest);
  return rest;
}

Id openOnce(Module& m, Id first, Id merge) {
  Id once = m.create(Op::Once);
  m[once].location = m[first].location;
  m.insertBefore(first, once);
  m.setOperands(once, {merge, splitBlock(m, first)});
  return once;
}

void absorbBlock(Module& m, Id block, Id next) {
  m.unlink(terminatorOf(m, block));
  moveInstructions(m, m.first(next), block);
  m[block].flags.remove(Flag::CaseLabel);
  m.unlink(next);
}

bool foldConstantChoice(Module& m, Id terminator) {
  const Inst& choice = m[terminator];
  if (choice.op != Op::If && choice.op != Op::Switch) return false;
  std::optional<uint64_t> value = uniformBits(m, choice.operand(0));
  if (!value) return false;
  Id taken = takenSuccessor(choice, *value);
  m[taken].flags.remove(Flag::CaseLabel);
  choice.op == Op::If ? m.reshape(terminator, Op::Branch, {taken})
                      : m.reshape(terminator, Op::Once, {mergeOf(choice), taken});
  return true;
}

void BlockOrder::findPostorder(Id entry) {
  postorder_.clear();
  postorder_.reserve(64);
  stack_.reserve(32);
  state_[entry] = State::Reached;
  stack_.emplace_back(entry, 0);
  while (!stack_.empty()) {
    auto& [block, taken] = stack_.back();
    const Inst& terminator = m[terminatorOf(m, block)];
    // A header is entered from its Loop, never through the back edge, which the walk meets first.
    if (terminator.op == Op::Loop && taken <= 2)
      state_[headerOf(terminator)] = taken == 2 ? State::Unseen : State::Seen;
    Id named = nthNamedBlock(terminator, taken++);
    if (!named) {
      postorder_.push_back(popBack(stack_).first);
    } else if (state_[named] == State::Unseen) {
      state_[named] = State::Seen;
      stack_.emplace_back(named, 0);
    }
  }
}

void BlockOrder::emptyOut(Id block) {
  for (Id id : m.children(block)) m.unlink(id);
  m.setOperands(block, {});
  m.append(block, m.create(Op::Unreachable));
}

void BlockOrder::restore(Id function) {
  if (m.first(function) == m.last(function)) return;
  findPostorder(m.first(function));
  for (Id block : m.children(function)) m.unlink(block);

  bool lostEdges = false;
  for (auto at = postorder_.rbegin(); at != postorder_.rend(); ++at) {
    Id block = *at;
    if (state_[block] == State::Seen) continue;
    m.append(function, block);
    if (state_[block] == State::Named && m[m.first(block)].op != Op::Unreachable) {
      emptyOut(block);
      lostEdges = true;
    }
    if (state_[block] == State::Named) m.setOperands(block, {});

    const Inst& terminator = m[terminatorOf(m, block)];
    for (uint32_t n = 0; Id named = nthNamedBlock(terminator, n); ++n) {
      state_[named] = std::max(state_[named], State::Named);
    }
    for (Id successor : successorsOf(terminator)) state_[successor] = State::Reached;
  }
  for (Id block : postorder_) state_[block] = State::Unseen;
  // The walk may have come to a case through a block that no longer falls into it.
  if (lostEdges && m.mayHave(Op::Switch)) restore(function);
}

}  // namespace sheen
