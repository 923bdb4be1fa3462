#include "ir/analysis/call_cost.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/facts.h"
#include "ir/constants.h"
#include "ir/control.h"

namespace sheen {
namespace {

// A larger function is not walked again for each call.
constexpr uint32_t kLargestToFold = 400;

}  // namespace

uint32_t CallCost::ofFunction(Id function) {
  if (sizes_.get(function) == 0) {
    for (Id block : m.children(function)) sizes_[function] += codeSize(m, block);
  }
  return sizes_.get(function);
}

uint32_t CallCost::ofCall(Id call) {
  Id callee = calleeOf(m[call]);
  bool hasConstant = std::ranges::any_of(callArguments(m[call]), [&](Id value) { return isConstant(m, value); });
  return hasConstant && ofFunction(callee) <= kLargestToFold ? measure(callee, callArguments(m[call]))
                                                             : ofFunction(callee);
}

// One walk, in which block parameters are taken to vary.
uint32_t CallCost::measure(Id function, Ids arguments) {
  auto factOf = [&](Id value) { return m[value].parent ? facts_.get(value) : facts::ofDeclaration(m, value); };
  for (size_t i = 0; i < arguments.size(); ++i)
    facts_[functionParameters(m, function)[i]] = facts::ofDeclaration(m, arguments[i]);
  for (Id block : m.children(function)) isReached_[block] = block == m.first(function);

  uint32_t size = 0;
  for (Id block : m.children(function)) {
    for (Id id : Module::Children(m, isReached_[block] ? m.first(block) : Id{})) {
      const Inst& inst = m[id];
      if (isDebugRecord(inst.op)) continue;
      operands_.clear();
      for (Id operand : inst.operands()) operands_.push_back(factOf(operand));
      bool isDecided = (inst.op == Op::If || inst.op == Op::Switch) && m[operands_[0]].op == Op::Constant;
      for (Id successor : successorsOf(inst)) {
        isReached_[successor] |= !isDecided || successor == takenSuccessor(inst, constantBits(m, operands_[0]));
      }
      facts_[id] = traits(inst.op).effect == Effect::None ? facts::evaluate(m, inst, operands_) : Id{};
      size += isDecided || inst.op == Op::Branch || isConstant(m, facts_[id]) ? 0 : 1;
    }
  }
  return size;
}

}  // namespace sheen
