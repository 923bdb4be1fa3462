// Lowerings that only OpenGL and OpenGL ES need.
#pragma once

#include "emit/context.h"
#include "emit/glsl/prelude.h"
#include "ir/builder.h"

namespace sheen::glsl {

// What a combined sampler was made of.
struct Pair {
  Id texture;
  std::optional<BindingPoint> sampler;
};

// Leaves only combined samplers: one for each image and sampler that are used together, with the image's set and
// binding. Subpass inputs become textures that are fetched at the pixel. Calls must pass no separate image or sampler.
IdMap<Pair> combineSamplers(Module& m);

// Makes a storage image read-only or write-only if that is all the shader does with it.
void inferImageAccess(Module& m);

// Removes what the shader does not use and the dialect could not declare, and every unused built-in.
void dropUnusedMisfits(Module& m, const Prelude& prelude);

// Adds the base to the instance index. Before GLSL 4.60, draw parameters are host values.
void supplyDrawParameters(Module& m, const Prelude& prelude, HostValues& host);

// A demoted invocation runs on, for its neighbours' derivatives, and is discarded when it ends. A shader that writes
// memory keeps the instruction.
void deferDemotion(Module& m);

// After early fragment tests, what a shader writes as its depth has no effect.
void dropIgnoredDepth(Module& m);

// Gives varyings a form that the neighbouring stage gets too, whatever it calls and groups them.
void makeVaryingsLink(Module& m, Prelude& prelude);

// Replaces each resource's set and binding by its unit, and gives it a name that no other stage's can have.
void assignUnits(Module& m, EmitContext& context, const IdMap<Pair>& pairs);

// Whether a block is declared as a uniform of struct type. The host values always are, since those start at zero.
bool isPlainBlock(const Module& m, Id variable, const GlOptions& options);

// ES works at the precision of an operation's operands, and SPIR-V at that of its result. Where they differ, this
// copies an operand to a highp variable.
void keepHighPrecision(Module& m);

// A rule for lowerInstructions(): spells out what the version has no function or operator for.
Id lowerForVersion(Builder& b, Id id, Prelude& prelude);

}  // namespace sheen::glsl
