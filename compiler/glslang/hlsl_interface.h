// Bindings from registers and locations from semantics, by the rules in docs/hlsl-source.md.
#pragma once

#include "ir/module.h"

namespace sheen {

// Both act on marks of hlsl_rewrite.h.
void bindRegisters(Module& m, bool separatesClasses);
void locateVaryings(Module& m);

}  // namespace sheen
