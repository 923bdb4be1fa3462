#pragma once

#include "ir/builder.h"
#include "ir/layout.h"

namespace sheen {

// A byte offset, as a constant and an optional value that is added to it.
struct ByteOffset {
  uint64_t constant = 0;
  Id variable;
  Layout layout;  // of what lies there
};

// Moves `offset` down by one index of an access chain. Its value has the integer type `type`.
void descend(Builder& b, ByteOffset& offset, Id index, Id type);
Id totalOffset(Builder& b, const ByteOffset& offset, Id type);

// Keeps physical pointers, which are values, apart from the places they point to. Afterwards every access goes through
// a Dereference, and a pointer into a buffer that is used as a value is computed from its address.
void lowerPhysicalPointers(Module& m);

// For rewriteModule(), once a variable has been given another type of the same shape: brings an AccessChain, Load or
// Store on it into line, converting the value.
Id followRetypedVariable(Builder& b, Id id);

}  // namespace sheen
