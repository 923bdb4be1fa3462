#include "emit/hlsl/overflow.h"

#include "ir/builder.h"
#include "ir/control.h"
#include "ir/scalars.h"

namespace sheen::hlsl {
namespace {

using enum Op;

constexpr int64_t kLongestStep = 256;

class Wrapper {
 public:
  explicit Wrapper(Module& module) : m(module), b(module) {}

  void visit(Id id) {
    Inst& inst = m[id];
    bool isArithmetic = inst.op == IAdd || inst.op == ISub || inst.op == IMul || inst.op == SNegate;
    if (isArithmetic && isScalar(m, inst.type) && isSigned(m, inst.type) && !staysInRange(id)) return wrap(id);
    if (inst.op == Loop) findCounter(inst);
    if (!hasRetyped_ || takesEitherSign(inst.op)) return;
    for (Id& operand : inst.operands()) {
      if (!isRetyped_.get(operand)) continue;
      if (inst.op == Bitcast && inst.type == m.typeOf(operand)) return m.reshape(id, CopyObject, {operand});
      operand = b.before(id).emit(Bitcast, withSignedness(m, m.typeOf(operand), true), {operand});
    }
  }

 private:
  static bool takesEitherSign(Op op) { return op == Store || op == Return || op == AccessChain; }

  std::optional<int64_t> valueOf(Id id) const {
    if (m[id].op != Constant) return std::nullopt;
    return scalars::signExtend(constantBits(m, id), bitWidth(m, m.typeOf(id)));
  }

  // Above the value's magnitude, or 0 if nothing is known.
  int64_t boundOf(Id id) const {
    std::optional<int64_t> value = valueOf(id);
    return value && *value > -INT32_MAX && *value < INT32_MAX ? std::abs(*value) + 1 : bounds_.get(id);
  }

  bool staysInRange(Id id) {
    if (isStep_.get(id)) return true;
    const Inst& inst = m[id];
    int64_t left = boundOf(inst.operands().front());
    int64_t right = boundOf(inst.operands().back());
    int64_t bound = inst.op == IMul ? left * right : left + right;
    if (left == 0 || right == 0 || bound > INT32_MAX || bitWidth(m, inst.type) < 32) return false;
    bounds_[id] = int32_t(bound);
    return true;
  }

  // The variable or block parameter that a value is read from.
  Id sourceOf(Id value) const { return m[value].op == Load ? m[value].operand(0) : value; }

  // A counter that steps towards the loop's limit keeps its `i++`. Were it to wrap, the loop would run on for ever.
  void findCounter(const Inst& loop) {
    Id block = headerOf(loop);
    if (Id next = forwardsTo(m, block)) block = next;
    const Inst& exit = m[terminatorOf(m, block)];
    if (exit.op != If) return;
    const Inst& test = m[exit.operand(0)];
    bool isBelow = test.op == SLessThan || test.op == SLessThanEqual;
    bool leavesIfTrue = forwardsTo(m, thenBlock(exit)) == mergeOf(loop);
    if (!isBelow && test.op != SGreaterThan && test.op != SGreaterThanEqual) return;
    if (!leavesIfTrue && forwardsTo(m, elseBlock(exit)) != mergeOf(loop)) return;

    Id counter = sourceOf(test.operand(0));
    bool rises = isBelow != leavesIfTrue;
    if (m[counter].parent == headerOf(loop)) return followParameter(loop, counter, rises, test.operand(1));
    for (Id id : m.children(continueOf(loop))) {
      if (m[id].op == Store && m[id].operand(0) == counter) markStep(m[id].operand(1), counter, rises);
    }
  }

  bool markStep(Id id, Id counter, bool rises) {
    const Inst& step = m[id];
    if ((step.op != IAdd && step.op != ISub) || sourceOf(step.operand(0)) != counter) return false;
    int64_t size = valueOf(step.operand(1)).value_or(0);
    bool isShort = size != 0 && size <= kLongestStep && size >= -kLongestStep;
    return isStep_[id] = isShort && rises == ((size > 0) == (step.op == IAdd));
  }

  void followParameter(const Inst& loop, Id counter, bool rises, Id limit) {
    const Inst& backEdge = m[terminatorOf(m, continueOf(loop))];
    if (backEdge.op != Branch || targetOf(backEdge) != headerOf(loop)) return;
    Ids parameters = parametersOf(m, headerOf(loop));
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i] != counter || !markStep(argumentsOf(backEdge)[i], counter, rises)) continue;
      auto [least, most] = std::minmax({boundOf(argumentsOf(loop)[i]), boundOf(limit)});
      if (least != 0 && most + kLongestStep <= INT32_MAX) bounds_[counter] = int32_t(most + kLongestStep);
    }
  }

  void wrap(Id id) {
    Inst& inst = m[id];
    Id type = withSignedness(m, inst.type, false);
    if (inst.op == SNegate) m.reshape(id, ISub, {zeroConstant(m, inst.type), inst.operand(0)});
    bool hasUnsigned = false;
    for (Id& operand : inst.operands()) {
      const Inst& source = m[operand];
      if (source.op == Bitcast && !source.name && m.typeOf(source.operand(0)) == type) operand = source.operand(0);
      if (valueOf(operand).value_or(-1) >= 0) operand = constantFromBits(m, type, constantBits(m, operand));
      hasUnsigned |= m.typeOf(operand) == type;
    }
    if (!hasUnsigned) {
      Id& operand = inst.operands()[valueOf(inst.operand(1)) ? 0 : 1];
      operand = b.before(id).emit(Bitcast, type, {operand});
    }
    // A value with a name is assigned to an int, which converts it.
    if (inst.name) return;
    inst.type = type;
    hasRetyped_ = isRetyped_[id] = true;
  }

  Module& m;
  Builder b;
  IdMap<int32_t> bounds_;
  IdMap<bool> isStep_;
  IdMap<bool> isRetyped_;
  bool hasRetyped_ = false;
};

}  // namespace

void wrapSignedArithmetic(Module& m) {
  if (!m.mayHaveAny({IAdd, ISub, IMul, SNegate})) return;
  Wrapper wrapper(m);
  forEachInstruction(m, [&](Id id) { wrapper.visit(id); });
}

}  // namespace sheen::hlsl
