// HLSL has no expression for a struct or array: braces can only initialise a declaration.
#pragma once

#include "ir/builder.h"

namespace sheen::hlsl {

// A CompositeConstruct of a struct or array becomes a variable that is filled in part by part.
Id constructInVariable(Builder& b, Id id);

// Lists among the globals each zero or undefined array that an instruction uses, which gives it a declaration.
void nameZeroArrays(Module& m);

}  // namespace sheen::hlsl
