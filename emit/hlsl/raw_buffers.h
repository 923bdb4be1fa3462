#pragma once

#include "emit/hlsl/packing.h"
#include "emit/hlsl/requirements.h"

namespace sheen::hlsl {

void refusePhysicalPointers(const Module& m);

// Makes every buffer one that HLSL can declare:
// - A storage buffer is accessed by byte offset, and its variable is retyped to hold a uint in place of the block.
// - A uniform block that does not fit a cbuffer's packing is accessed likewise, as an array of uint4.
// - Each single uniform block gets a struct of its own, since its members become global names.
Padding lowerBuffers(Module& m, Requirements& needs);

}  // namespace sheen::hlsl
