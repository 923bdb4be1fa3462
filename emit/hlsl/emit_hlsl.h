#pragma once

#include <string>

#include "emit/context.h"

namespace sheen {

// HLSL for the module's one entry point, which lowering changes. `version` is a shader model from 50 to 68, or 0 for
// the lowest from 6.0 that will do. The first line of the result names the profile and flags to compile it with.
std::string emitHlsl(Module& m, uint32_t version, EmitContext& context);

}  // namespace sheen
