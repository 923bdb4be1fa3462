#include "ir/edit/globals.h"

#include "ir/analysis/call_graph.h"

namespace sheen {

void keepOnlyEntryPoint(Module& m, Id entryPoint) {
  if (m.entryPoints.size() == 1) return;
  IdMap<bool> claimed = findUsedGlobals(m);
  for (Id other : m.entryPoints) {
    for (Id variable : m[other].operands()) claimed[variable] = true;
  }
  m.entryPoints = {entryPoint};
  orderFunctions(m);
  IdMap<bool> ours = findUsedGlobals(m);
  for (Id variable : m[entryPoint].operands()) ours[variable] = true;
  removeGlobals(m, [&](Id global) { return m[global].op != Op::SpecConstant && claimed[global] && !ours[global]; });
}

}  // namespace sheen
