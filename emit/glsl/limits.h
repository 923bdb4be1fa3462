// Which features a declaration or an instruction needs.
#pragma once

#include "emit/glsl/prelude.h"

namespace sheen::glsl {

// For a type, constant or global variable itself, and not for what it is made of.
void requireForDeclaration(const Module& m, Id id, Prelude& prelude);

// Only OpenGL and ES need this. Images, atomics and subgroups are checked where they are lowered.
void requireForInstruction(const Module& m, Id id, Prelude& prelude);

}  // namespace sheen::glsl
