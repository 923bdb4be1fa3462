#pragma once

#include <functional>

#include "ir/analysis/cfg.h"

namespace sheen {

// After new edges, a definition may no longer dominate a use, though it still runs before it. Such a value is passed
// through a variable, or rebuilt at the use if it cannot be stored. `cfg` must describe the function as it is now.
void repairDominance(Module& m, const Cfg& cfg);
// The same for the uses that `isCutOff` picks, by the blocks of the definition and of the use.
void bridgeUses(Module& m, const Cfg& cfg, const std::function<bool(Id definition, Id use)>& isCutOff);

}  // namespace sheen
