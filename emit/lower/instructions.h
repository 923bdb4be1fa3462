#pragma once

#include <functional>

#include "ir/builder.h"

namespace sheen {

using Rule = std::function<Id(Builder&, Id)>;

// The one walk that op-local lowerings for text share, over functions and specialisation constant expressions.
// Each instruction first gets its signedness matched, then goes to `targetRule` (see rewriteFunction), and if that
// keeps it, to the rules that every text target needs: see instructions.cpp.
//
// Afterwards each such expression is among the module's globals, and is a CopyObject of unnamed parts.
void lowerInstructions(Module& m, const Rule& targetRule);

}  // namespace sheen
