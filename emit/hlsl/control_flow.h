#pragma once

#include "restructure/structure.h"

namespace sheen::hlsl {

// A pixel runs on as a helper after `discard`. Nothing that it does is seen, but a loop might never end, or an index
// pick a descriptor that is not there. Where either could happen, each kill is inlined into main and then returns.
void exitAfterDiscards(Module& m);

// The DXIL validator wants a way out of every loop.
void refuseEndlessLoops(const Module& m, const Structure& structure);

}  // namespace sheen::hlsl
