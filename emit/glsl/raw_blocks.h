#pragma once

#include "emit/glsl/block_layout.h"

namespace sheen::glsl {

// A block whose layout the dialect cannot declare becomes an array of words, which every access indexes by its byte
// offset, so that the host uploads the same data. `uniformsArePlain`: uniform blocks have no layout to keep.
// Returns the layout of each block, by its variable.
IdMap<BlockLayout> lowerUndeclarableBlocks(Module& m, const Prelude& prelude, bool uniformsArePlain);

}  // namespace sheen::glsl
