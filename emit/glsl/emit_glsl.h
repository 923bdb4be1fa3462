#pragma once

#include <string>

#include "emit/context.h"
#include "emit/glsl/dialect.h"

namespace sheen {

// Lowers the module, which it changes, and prints its one entry point.
std::string emitGlsl(Module& m, glsl::Dialect dialect, EmitContext& context);

}  // namespace sheen
