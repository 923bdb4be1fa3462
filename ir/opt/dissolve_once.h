#pragma once

#include "ir/analysis/cfg.h"

namespace sheen {

// Rewrites a Once as plain if and else, where every early exit allows it. Returns whether it did; the blocks must then
// be reordered, though `cfg` is still good for the Onces that come later in the list.
bool dissolveOnce(Module& m, const Cfg& cfg, Id once);

}  // namespace sheen
