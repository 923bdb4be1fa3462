#pragma once

#include "emit/glsl/prelude.h"
#include "ir/builder.h"

namespace sheen::glsl {

// GLSL's rule for lowerInstructions(), for everything but images.
Id lowerOperation(Builder& b, Id id, Prelude& prelude);

// Inlines fragment interlocks and tessellation barriers into the entry point, and refuses one that is conditional.
void exposeTopLevelCalls(Module& m);

// The parts of it for invocations that work together.
Id lowerAtomic(Builder& b, Id id, Prelude& prelude);
Id lowerBarrier(Builder& b, Id id, Prelude& prelude);
// None if it is no subgroup operation.
Id lowerSubgroupOperation(Builder& b, Id id, Prelude& prelude);

// glslang takes a table's element at a specialised index for a constant, and then writes invalid SPIR-V for any
// expression around it. So it does with `&&` and `||` of specialised values. This gives each of them a variable.
void pinSpecialisedLookUps(Module& m);

}  // namespace sheen::glsl
