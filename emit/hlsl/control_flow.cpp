#include "emit/hlsl/control_flow.h"

#include "emit/hlsl/requirements.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/opt/passes.h"
#include "restructure/endless_loops.h"

namespace sheen::hlsl {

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
  if (Id loop = findEndlessLoop(m, structure)) refuse(m, loop, "a loop that never ends");
}

}  // namespace sheen::hlsl
