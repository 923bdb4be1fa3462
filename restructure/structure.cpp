#include "restructure/structure.h"

#include "restructure/exits.h"
#include "restructure/folding.h"
#include "restructure/loop_shapes.h"
#include "restructure/region_tree.h"
#include "restructure/scoping.h"
#include "restructure/variables.h"

namespace sheen {

Structure restructure(Module& m) {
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
