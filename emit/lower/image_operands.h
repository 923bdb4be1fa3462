// The operands of an image access, in the types that text targets take.
#pragma once

#include "ir/builder.h"
#include "ir/image.h"

namespace sheen {

// The same numbers in 32 bits.
Id asFloat(Builder& b, Id value);
Id asSigned(Builder& b, Id value);
Id asUnsigned(Builder& b, Id value);

struct SamplePoint {
  Id coordinate;
  Id reference;  // for a comparison, or none
};

// The first `count` coordinates and the reference, divided by the next coordinate if the access is projective.
SamplePoint projectedPoint(Builder& b, const ImageAccess& access, uint32_t count);

}  // namespace sheen
