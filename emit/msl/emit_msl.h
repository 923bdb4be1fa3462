#pragma once

#include <string>

#include "emit/context.h"

namespace sheen {

// Metal Shading Language for a module with one entry point. It consumes the module.
// `version` is 20 to 32, or 0 for 2.3 raised to the lowest that the shader needs.
std::string emitMsl(Module& m, uint32_t version, EmitContext& context);

}  // namespace sheen
