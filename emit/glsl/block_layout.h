#pragma once

#include "ir/layout.h"

namespace sheen::glsl {

enum class Packing : uint8_t { Std140, Std430, Scalar };

struct BlockLayout {
  Packing packing = Packing::Std140;
  bool needsOffsets = false;  // some member does not lie where the packing would put it
};

// The first packing, starting with `preferred`, under which GLSL puts every byte of the type where the module says.
// The type is a block's struct, or else is taken as a block's only member. Refuses a layout that fits none.
BlockLayout chooseLayout(const Module& m, Id type, Packing preferred);

// Whether the matrices in a block's member are row-major. GLSL can say so only of the member as a whole.
bool isRowMajor(const Module& m, Id member);

}  // namespace sheen::glsl
