#pragma once

#include "ir/builder.h"

namespace sheen::msl {

bool isBuffer(const Module& m, Id global);

// Gives each buffer its stored type (see stored_types.h), and converts at every access. Lowers Dereference too.
void lowerBuffers(Module& m);

// The same place, in a form that has an address and can be written alone, which a vector's component does not.
Id addressable(Builder& b, Id address);
bool isVectorComponent(const Module& m, Id address);

}  // namespace sheen::msl
