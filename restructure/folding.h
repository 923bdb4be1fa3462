#pragma once

#include "restructure/structure.h"

namespace sheen {

// Decides which values are printed inside their user's expression, and gives every instruction its Placement.
void chooseFolds(const Module& m, Structure& structure);

// Values that never get a name, and are spelled out at each use: addresses, handles and what costs nothing to repeat.
bool alwaysFolds(const Module& m, const Inst& inst);

}  // namespace sheen
