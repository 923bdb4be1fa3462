// HLSL has no expression for a struct or array: braces can only initialise a declaration.
#pragma once

#include "ir/builder.h"

namespace sheen::hlsl {

// A CompositeConstruct of a struct or array becomes a variable that is filled in part by part. Most are only taken
// apart again, and by now have no use, so they go.
void constructInVariables(Module& m);

// Whether a zero of this type is short enough to spell out. What is not an array always is.
bool isShortArray(const Module& m, Id type);

// Lists among the globals each zero or undefined array that an instruction uses, which gives it a declaration. A long
// local array that is only filled in by parts starts as a copy of one, since DXIL may store nothing undefined.
void nameZeroArrays(Module& m);

}  // namespace sheen::hlsl
