#pragma once

#include "ir/module.h"

namespace sheen {

// glslang gives HLSL's operators GLSL's meaning. In HLSL, `%` and fmod truncate, and a shift's count is masked.
void restoreHlslSemantics(Module& m);

}  // namespace sheen
