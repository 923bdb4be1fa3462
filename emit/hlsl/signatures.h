// Direct3D links stages by register, and its compilers fill registers in the order of a struct's members.
#pragma once

#include "emit/hlsl/stage_interface.h"

namespace sheen::hlsl {

// Where each variable stands in the source, by storage class and first location. Ask before flattening.
using DeclaredOrder = std::vector<std::pair<spv::StorageClass, uint32_t>>;
DeclaredOrder findDeclaredOrder(const Module& m);

// Gives a semantic to each field that has none, and settles the order. Between stages, SV_Position comes first, and:
// - varyings with semantics of their own stay as the source declared them, and so link as the source would;
// - any other takes a whole register, with an unused one for each gap, so its register depends on its location alone;
// - a linked stage takes its inputs as the stage before it gives them.
void layOutSignatures(Module& m, StageInterface& stage, const DeclaredOrder& order, const Requirements& needs);

}  // namespace sheen::hlsl
