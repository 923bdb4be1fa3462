#pragma once

#include "ir/builder.h"

namespace sheen::msl {

// Metal cannot ask how long a buffer is, so the host lists the sizes in bytes, by slot.
struct BufferSizes {
  Id table;                 // a variable, or none
  std::vector<Id> queries;  // look-ups whose second operand is a buffer, until its slot is known
};

bool isBuffer(const Module& m, Id global);

// Gives each buffer its stored type (see stored_types.h), and converts at every access. Lowers Dereference and
// ArrayLength too.
BufferSizes lowerBuffers(Module& m);

// The same place, in a form that has an address and can be written alone, which a vector's component does not.
Id addressable(Builder& b, Id address);
bool isVectorComponent(const Module& m, Id address);

}  // namespace sheen::msl
