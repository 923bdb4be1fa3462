#include "emit/hlsl/control_flow.h"

#include "emit/hlsl/requirements.h"
#include "ir/analysis/call_graph.h"
#include "ir/builder.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/opt/passes.h"

namespace sheen::hlsl {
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

}  // namespace

void exitAfterDiscards(Module& m) {
  if (!m.mayHaveAny({Op::Kill, Op::TerminateInvocation})) return;
  auto isResourceArray = [&](Id global) {
    return hasDecoration(m, global, spv::Decoration::Binding) && isArray(m, storedType(m, global));
  };
  if (!m.mayHave(Op::Loop) && std::none_of(m.globals.begin(), m.globals.end(), isResourceArray)) return;
  IdMap<FunctionEffects> effects = findFunctionEffects(m);
  inlineCalls(m, [&](Id call) { return effects.get(calleeOf(m[call])).kills; });
  for (Id block : m.children(entryFunction(m, m.entryPoints[0]))) {
    Id end = terminatorOf(m, block);
    if (!endsInvocation(m[end].op)) continue;
    Builder(m).before(end).emit(Op::DemoteToHelperInvocation, {});
    m.reshape(end, Op::Return, {});
  }
}

void refuseEndlessLoops(const Module& m, const Structure& structure) {
  for (const Region& region : structure.regions) {
    if (region.kind == Kind::Loop && !region.test && !leavesLoop(m, structure, region.body, true))
      refuse(m, region.inst, "a loop that never ends");
  }
}

}  // namespace sheen::hlsl
