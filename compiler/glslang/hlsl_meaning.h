// Where glslang's module for HLSL is valid, but does not do what dxc's would.
#pragma once

#include "ir/module.h"

namespace sheen {

// Acts on the marks of hlsl_rewrite.h, and removes them. The module need not be well typed yet.
void resolveMarks(Module& m);

// What needs no mark: remainders, shifts, scans, static variables, and operands that may be skipped.
void restoreMeaning(Module& m);

}  // namespace sheen
