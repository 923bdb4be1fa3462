#pragma once

#include "ir/analysis/cfg.h"
#include "restructure/structure.h"

namespace sheen {

// Adds the regions of the function that `cfg` describes, whose exits must be one level deep. Returns the first.
RegionId buildRegionTree(const Module& m, const Cfg& cfg, Structure& structure);

}  // namespace sheen
