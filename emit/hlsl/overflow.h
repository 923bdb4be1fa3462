#pragma once

#include "ir/module.h"

namespace sheen::hlsl {

// SPIR-V's signed arithmetic wraps. DXC takes it that a signed scalar never overflows, and so drops the mask from
// `(n * n + 7) & 0x7fffffff`. This makes one operand unsigned wherever overflow is possible: `n * uint(n) + 7u`.
//
// It leans on HLSL's implicit conversions, so no pass after it may look at operands' types.
void wrapSignedArithmetic(Module& m);

}  // namespace sheen::hlsl
