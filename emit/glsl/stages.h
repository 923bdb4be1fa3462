// What GLSL asks of particular stages.
#pragma once

#include "emit/glsl/prelude.h"
#include "ir/builder.h"

namespace sheen::glsl {

// Refuses a stage that the dialect lacks.
void requireStage(const Module& m, Prelude& prelude);

// GLSL lets a tessellation control shader store to its vertex only by the very words `[gl_InvocationID]`. This writes
// each such store so, those of initialisers too.
void indexControlPointsByInvocation(Module& m);

// Cuts into one variable for each location the vertex attributes and colour outputs that GLSL could not declare.
void flattenHostVaryings(Module& m, Dialect dialect);

// GLSL names a ray payload or callable data by its location, which SPIR-V need not give it.
void locateRayPayloads(Module& m);

// `name` ends in EXT. NVIDIA's older extension has the same names with its own suffix.
std::string rayTracingName(const Module& m, std::string_view name);

// None if the instruction is not one that only these stages have.
Id lowerStageOperation(Builder& b, Id id, Prelude& prelude);

}  // namespace sheen::glsl
