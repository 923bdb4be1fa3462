#include "emit/msl/overflow.h"

#include "ir/control.h"
#include "ir/scalars.h"

namespace sheen::msl {
namespace {

using enum Op;

// A longer step could jump from below an ordinary bound to past the end of the type.
constexpr int64_t kLongestStep = 256;

// Before optimising, a counter is loaded at each use.
bool isSameCounter(const Module& m, Id a, Id b) {
  return a == b || (m[a].op == Load && m[b].op == Load && m[a].operand(0) == m[b].operand(0));
}

// The If that each iteration starts with, or none.
Id firstTest(const Module& m, const Inst& loop) {
  Id exit = terminatorOf(m, headerOf(loop));
  if (m[exit].op == Branch) exit = terminatorOf(m, targetOf(m[exit]));
  return m[exit].op == If ? exit : Id{};
}

// Whether the loop goes on only while the counter is short of some bound.
bool isBounded(const Module& m, const Inst& loop, Id counter, bool countsUp) {
  Id test = firstTest(m, loop);
  if (!test) return false;
  bool leavesIfTrue = forwardsTo(m, thenBlock(m[test])) == mergeOf(loop);
  if (!leavesIfTrue && forwardsTo(m, elseBlock(m[test])) != mergeOf(loop)) return false;
  const Inst& comparison = m[m[test].operand(0)];
  bool isLess = comparison.op == SLessThan || comparison.op == SLessThanEqual;
  if (!isLess && comparison.op != SGreaterThan && comparison.op != SGreaterThanEqual) return false;
  bool staysWhileLess = isLess != leavesIfTrue;
  return isSameCounter(m, counter, comparison.operand(staysWhileLess == countsUp ? 0 : 1));
}

bool isBoundedStep(const Module& m, const Inst& loop, const Inst& step) {
  if ((step.op != IAdd && step.op != ISub) || m[step.operand(1)].op != Constant) return false;
  int64_t length = scalars::signExtend(constantBits(m, step.operand(1)), bitWidth(m, step.type));
  return length >= -kLongestStep && length <= kLongestStep &&
         isBounded(m, loop, step.operand(0), (length > 0) == (step.op == IAdd));
}

}  // namespace

SignedWrapping::SignedWrapping(const Module& m) {
  if (!m.mayHave(Loop)) return;
  for (Id function : m.functions) {
    for (Id block : m.children(function)) {
      const Inst& loop = m[terminatorOf(m, block)];
      if (loop.op != Loop) continue;
      for (Id id : m.children(continueOf(loop))) isBoundedStep_[id] = isBoundedStep(m, loop, m[id]);
    }
  }
}

Id SignedWrapping::operator()(Builder& b, Id id) const {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (!isSigned(m, inst.type) || isVector(m, inst.type) || isBoundedStep_.get(id)) return {};
  if (bitWidth(m, inst.type) < 32) {  // it is promoted to int, which it cannot overflow
    std::string_view spelling = inst.op == IAdd ? "$T($0 + $1)" : inst.op == ISub ? "$T($0 - $1)" : "$T($0 * $1)";
    return b.intrinsic(inst.op == SNegate ? "$T(-$0)" : spelling, inst.type, inst.operands());
  }
  Id type = withSignedness(m, inst.type, false);
  Id result = inst.op == SNegate ? b.intrinsic("-$0", type, {b.bitcast(type, inst.operand(0))})
                                 : b.make(inst.op, type, inst.operands());
  // Users see through a Bitcast, which would leave a named value with a nameless twin.
  return inst.name ? b.intrinsic("$T($0)", inst.type, {result}) : b.bitcast(inst.type, result);
}

}  // namespace sheen::msl
