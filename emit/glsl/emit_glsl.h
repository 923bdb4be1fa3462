#pragma once

#include <string>

#include "emit/context.h"

namespace sheen {

// Lowers the module, which it changes, and prints its one entry point as Vulkan GLSL 4.60.
std::string emitGlsl(Module& m, EmitContext& context);

}  // namespace sheen
