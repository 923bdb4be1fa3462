#include "emit/spirv/function_writer.h"

#include "ir/constants.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen::spirv {
namespace {

bool isVariable(Op op) { return op == Op::Variable || op == Op::UntypedVariableKHR; }

}  // namespace

// The IR gives every edge a block. Where that block is empty, SPIR-V can do without it, once for each target.
void FunctionWriter::planIf(Id block, const Inst& branch) {
  Id merge = mergeOf(branch);
  Id stay = forwardsTo(m, elseBlock(branch)) == merge ? elseBlock(branch) : thenBlock(branch);
  if (forwardsTo(m, stay) != merge) return;
  plans_[stay].skippedFrom = block;
  Id leave = stay == thenBlock(branch) ? elseBlock(branch) : thenBlock(branch);
  Id target = forwardsTo(m, leave);
  if (target && target != merge && cfg_[target].owner) {
    plans_[leave].skippedFrom = block;
    plans_[block].isBareExit = true;
  }
}

void FunctionWriter::plan(const Cfg::Block& block) {
  const Inst& end = m[terminatorOf(m, block.id)];
  if (end.op == Op::If) planIf(block.id, end);
  if (end.op == Op::Switch) {
    bool skippedToMerge = false;
    for (Id arm : successorsOf(end)) {
      bool toMerge = forwardsTo(m, arm) == mergeOf(end) && !std::exchange(skippedToMerge, true);
      if (toMerge || m[arm].has(Flag::CaseLabel)) plans_[arm].skippedFrom = block.id;
    }
  }
  bool branchesPlainly = passesArguments(end.op) || plans_.get(block.id).isBareExit;
  if (cfg_.isHeader(block.id) && !branchesPlainly) plans_[block.id].secondLabel = encoder_.freshId();
}

uint32_t FunctionWriter::labelOfTarget(Id block) {
  return encoder_.idOf(plans_.get(block).skippedFrom ? forwardsTo(m, block) : block);
}

uint32_t FunctionWriter::labelOfSource(Id block) {
  if (Id from = plans_.get(block).skippedFrom) block = from;
  uint32_t second = plans_.get(block).secondLabel;
  return second != 0 ? second : encoder_.idOf(block);
}

void FunctionWriter::writeHead(Id function) {
  std::vector<Id> signature{m.typeOf(function)};
  for (Id parameter : functionParameters(m, function)) signature.push_back(m.typeOf(parameter));
  uint32_t type = encoder_.idOf(m.intern(Op::TypeFunction, {}, signature));
  debug_.beginFunction(function);
  code_.write(Op::Function, {encoder_.idOf(signature[0]), encoder_.idOf(function), m[function].literal(0), type});
  encoder_.describe(function);
  for (Id parameter : functionParameters(m, function)) encoder_.writeInstruction(code_, parameter);

  code_.write(Op::Label, {encoder_.idOf(m.first(function))});
  forEachInstruction(m, function, [&](Id id) {
    if (m[id].op == Op::UntypedVariableKHR) encoder_.writeInstruction(code_, id);
    if (m[id].op != Op::Variable) return;
    code_.write(Op::Variable, {encoder_.idOf(m.typeOf(id)), encoder_.idOf(id), uint32_t(spv::StorageClass::Function)});
    encoder_.describe(id);
  });
}

void FunctionWriter::writePhis(const Cfg::Block& block) {
  // SPIR-V wants a back edge even from a continue block that nothing reaches.
  Id deadContinue = cfg_.isHeader(block.id) && block.predecessorCount == 1 ? continueOf(m[block.owner]) : Id{};
  for (size_t i = 0; Id parameter : parametersOf(m, block.id)) {
    code_.begin(Op::Phi).add({encoder_.idOf(m.typeOf(parameter)), encoder_.idOf(parameter)});
    for (Id source : cfg_.predecessors(block.id)) {
      code_.add({encoder_.idOf(argumentsOf(m[terminatorOf(m, source)])[i]), labelOfSource(source)});
    }
    if (deadContinue) code_.add({encoder_.idOf(undefinedValue(m, m.typeOf(parameter))), encoder_.idOf(deadContinue)});
    code_.end();
    encoder_.describe(parameter);
    ++i;
  }
}

void FunctionWriter::writeSwitch(const Inst& choice) {
  Id selectorType = m.typeOf(choice.operand(0));
  uint32_t width = bitWidth(m, selectorType);
  code_.write(Op::SelectionMerge, {encoder_.idOf(mergeOf(choice)), choice.literal(0)});
  code_.begin(Op::Switch).add({encoder_.idOf(choice.operand(0)), labelOfTarget(defaultCase(choice))});
  for (size_t i = 0; Id arm : caseBlocks(choice)) {
    uint64_t value = caseValue(choice, i++);
    code_.add(uint32_t(isSigned(m, selectorType) ? uint64_t(scalars::signExtend(value, width)) : value));
    if (width > 32) code_.add(uint32_t(value >> 32));
    code_.add(labelOfTarget(arm));
  }
  code_.end();
}

void FunctionWriter::writeTerminator(const Cfg::Block& block) {
  Id id = terminatorOf(m, block.id);
  const Inst& end = m[id];
  switch (end.op) {
    case Op::Branch:
    case Op::Loop: return code_.write(Op::Branch, {encoder_.idOf(targetOf(end))});
    case Op::If:
      if (!plans_.get(block.id).isBareExit)
        code_.write(Op::SelectionMerge, {encoder_.idOf(mergeOf(end)), end.literal(0)});
      return code_.write(Op::BranchConditional,
                         {encoder_.idOf(end.operand(0)), labelOfTarget(thenBlock(end)), labelOfTarget(elseBlock(end))});
    case Op::Once:
      code_.write(Op::SelectionMerge, {encoder_.idOf(mergeOf(end)), 0});
      return code_.write(Op::Switch, {encoder_.idOf(uintConstant(m, 0)), encoder_.idOf(successorsOf(end)[0])});
    case Op::Switch: return writeSwitch(end);
    case Op::Return:
      return end.operandCount() == 0 ? code_.write(Op::Return)
                                     : code_.write(Op::ReturnValue, {encoder_.idOf(end.operand(0))});
    default: {
      const Inst& owner = m[block.owner];
      bool isDeadContinue = owner.op == Op::Loop && continueOf(owner) == block.id;
      return isDeadContinue ? code_.write(Op::Branch, {encoder_.idOf(headerOf(owner))})
                            : encoder_.writeInstruction(code_, id);
    }
  }
}

void FunctionWriter::writeBlock(const Cfg::Block& block) {
  if (cfg_.position(block.id) != 0) {
    code_.write(Op::Label, {encoder_.idOf(block.id)});
    writePhis(block);
  }
  debug_.beginBlock(block.id);
  for (Id id : m.children(block.id)) {
    debug_.reach(id);
    if (isVariable(m[id].op) || isDebugRecord(m[id].op)) continue;
    if (observer_ != nullptr) observer_->reach(m, id, 4 * code_.words().size());
    if (m[id].next) encoder_.writeInstruction(code_, id);
  }
  if (cfg_.isHeader(block.id)) {
    const Inst& loop = m[block.owner];
    code_.begin(Op::LoopMerge)
        .add({encoder_.idOf(mergeOf(loop)), encoder_.idOf(continueOf(loop))})
        .add(loop.literals())
        .end();
    if (uint32_t second = plans_.get(block.id).secondLabel) {
      code_.write(Op::Branch, {second});
      code_.write(Op::Label, {second});
      debug_.beginBlock(block.id);
      debug_.reach(terminatorOf(m, block.id));
    }
  }
  writeTerminator(block);
}

void FunctionWriter::write(Id function) {
  cfg_.analyse(function);
  for (const Cfg::Block& block : cfg_.blocks()) plan(block);
  writeHead(function);
  for (const Cfg::Block& block : cfg_.blocks()) {
    if (!plans_.get(block.id).skippedFrom) writeBlock(block);
  }
  code_.write(Op::FunctionEnd);
}

}  // namespace sheen::spirv
