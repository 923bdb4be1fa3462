#include "restructure/endless_loops.h"

#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/control.h"

namespace sheen {
namespace {

using Kind = Region::Kind;

// `breaks`: whether a Break in these regions leaves the loop.
bool leavesLoop(const Module& m, const Structure& structure, RegionId first, bool breaks) {
  for (RegionId id = first; id; id = structure[id].next) {
    const Region& region = structure[id];
    if (region.kind == Kind::Break && breaks) return true;
    if (region.kind == Kind::Simple && m[terminatorOf(m, region.inst)].op == Op::Return) return true;
    bool passesBreaks = breaks && region.kind == Kind::If;
    if (leavesLoop(m, structure, region.body, passesBreaks) || leavesLoop(m, structure, region.otherwise, passesBreaks))
      return true;
  }
  return false;
}

// The local variables that are used for anything but a whole load.
IdMap<bool> findWrittenVariables(const Module& m) {
  IdMap<bool> isWritten(m.idBound());
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::Load) return;
    for (Id operand : m[id].operands()) isWritten[operand] = true;
  });
  return isWritten;
}

// What was never set reads as zero, so the next compiler knows the outcome of a test that has only that and constants.
template <class IsWritten>
std::optional<uint64_t> knownOutcome(const Module& m, const Inst& test, IsWritten isWritten) {
  if (!traits(test.op).fold || test.operandCount() != 2) return std::nullopt;
  Scalars values{.width = bitWidth(m, m.typeOf(test.operand(0))), .resultWidth = 1};
  for (size_t i = 0; Id id : test.operands()) {
    bool isUnset = m[id].op == Op::Undef ||
                   (m[id].op == Op::Load && isLocalVariable(m, m[id].operand(0)) && !isWritten(m[id].operand(0)));
    if (!isUnset && m[id].op != Op::Constant) return std::nullopt;
    values.bits[i++] = isUnset ? 0 : constantBits(m, id);
  }
  return traits(test.op).fold(values);
}

}  // namespace

Id findEndlessLoop(const Module& m, const Structure& structure) {
  if (!m.mayHave(Op::Loop)) return {};
  std::optional<IdMap<bool>> written;  // seldom needed, as a `for` header shows that its counter is
  for (const Region& region : structure.regions) {
    if (region.kind != Kind::Loop) continue;
    auto isWritten = [&](Id variable) {
      if (region.start && m[region.start].operand(0) == variable) return true;
      if (!written) written = findWrittenVariables(m);
      return written->get(variable);
    };
    bool goesOn =
        !region.test || knownOutcome(m, m[m[region.test].operand(0)], isWritten) == (region.negated ? 0U : 1U);
    if (goesOn && !leavesLoop(m, structure, region.body, true)) return region.inst;
  }
  return {};
}

}  // namespace sheen
