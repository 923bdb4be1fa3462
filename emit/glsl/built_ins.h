#pragma once

#include "emit/glsl/prelude.h"
#include "ir/builder.h"

namespace sheen::glsl {

// Gives each built-in variable GLSL's name and type, which followRetypedVariable() then carries to its accesses, and
// refuses those that the dialect lacks. Those that GLSL has only as members, of gl_in and its like, are gathered into
// these blocks. Blocks of built-ins must be split already.
void adoptBuiltIns(Module& m, Prelude& prelude);

// A built-in variable or a block of them.
bool holdsBuiltIns(const Module& m, Id variable);

}  // namespace sheen::glsl
