#pragma once

#include "ir/module.h"

namespace sheen {

// An output's initialiser becomes a store at the start of the entry point.
void storeOutputInitialisers(Module& m);

// gl_PerVertex and its like become a variable for each member that is used, with the block's array around it.
void splitBuiltInBlocks(Module& m);

// The module's input variable for the built-in, or a new one of `type`.
Id builtInInput(Module& m, spv::BuiltIn builtIn, Id type);

// Lists among the globals each constant array or struct that an instruction uses, which gives it a declaration.
// A local variable that only ever holds such a constant becomes the constant itself.
void nameConstantAggregates(Module& m);

// Wraps in NonUniformIndex each index into a resource array that may differ between invocations, wherever on the way
// to the access the input said so. The chain, its load and any SampledImage of it are then flagged NonUniform.
void markNonUniformIndices(Module& m);

}  // namespace sheen
