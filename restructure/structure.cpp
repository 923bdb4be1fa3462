#include "restructure/structure.h"

#include "ir/control.h"
#include "restructure/exits.h"
#include "restructure/folding.h"
#include "restructure/loop_shapes.h"
#include "restructure/region_tree.h"
#include "restructure/scoping.h"
#include "restructure/variables.h"

namespace sheen {
namespace {

// A label has no room for code. What lowering has put there only prepares an argument, and can go before the switch.
void emptyCaseLabels(Module& m, Id choice) {
  for (Id label : successorsOf(m[choice])) {
    while (m[label].has(Flag::CaseLabel) && !forwardsTo(m, label)) {
      Id first = m.first(label);
      m.unlink(first);
      m.insertBefore(choice, first);
    }
  }
}

void emptyCaseLabels(Module& m) {
  if (!m.mayHave(Op::Switch)) return;
  for (Id function : m.functions) {
    for (Id block : m.children(function)) {
      if (Id end = terminatorOf(m, block); m[end].op == Op::Switch) emptyCaseLabels(m, end);
    }
  }
}

}  // namespace

Structure restructure(Module& m) {
  emptyCaseLabels(m);
  lowerContinueParts(m, ExitStyle::Text);
  lowerExits(m, ExitStyle::Text);

  Structure structure;
  structure.regions.reserve(32);
  Cfg cfg(m);
  ParametersToVariables parameters(m, cfg);
  for (Id function : m.functions) {
    cfg.analyse(function);
    structure.bodies[function] = buildRegionTree(m, cfg, structure);
    parameters.convert();
  }
  structure.roles = IdMap<Role>(m.idBound());
  chooseFolds(m, structure);
  shapeLoops(m, structure);
  fixScoping(m, structure);
  return structure;
}

}  // namespace sheen
