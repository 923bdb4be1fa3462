// Resources and varyings that a shader declares and does not use.
#pragma once

#include "ir/module.h"

namespace sheen {

void stripUnused(Module& m);

// Those whose type, size or location some target may have no room for. Few shaders have any.
std::vector<Id> findUnusedOddities(const Module& m);

}  // namespace sheen
