#pragma once

#include "ir/module.h"

namespace sheen::msl {

// Arithmetic and variables that are flagged RelaxedPrecision become 16-bit. Buffers, stage variables, textures,
// matrices and the parameters of functions keep their types, so nothing changes for the host or another stage.
void narrowRelaxedFloats(Module& m);

}  // namespace sheen::msl
