#pragma once

#include <optional>

#include "emit/glsl/prelude.h"
#include "ir/layout.h"

namespace sheen::glsl {

enum class Packing : uint8_t { Std140, Std430, Scalar };

struct BlockLayout {
  Packing packing = Packing::Std140;
  bool needsOffsets = false;  // some member does not lie where the packing would put it
};

// A variable that holds a uniform, storage, push-constant or shader-record block, or an array of them.
bool isBufferBlock(const Module& m, Id id);

// A packing that the dialect has for the storage class, and under which GLSL puts every byte of the type where the
// module says. The type is a block's struct, or else is taken as a block's only member.
std::optional<BlockLayout> chooseLayout(const Module& m, Id type, spv::StorageClass storage, const Prelude& prelude);

// The offset at which a block's member ends.
uint64_t endOfMember(const Module& m, Id member, Packing packing);

// Whether the matrices in a block's member are row-major. GLSL can say so only of the member as a whole.
bool isRowMajor(const Module& m, Id member);

}  // namespace sheen::glsl
