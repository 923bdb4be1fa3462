#pragma once

#include "restructure/structure.h"

namespace sheen::hlsl {

// A pixel runs on as a helper after `discard`. Nothing it does is seen, but a loop might never end. So where there are
// loops, every kill is inlined into the entry point and followed by a return.
void exitAfterDiscards(Module& m);

// The DXIL validator wants a way out of every loop.
void refuseEndlessLoops(const Module& m, const Structure& structure);

}  // namespace sheen::hlsl
