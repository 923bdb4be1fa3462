// Rules for rewriteModule() that write one op in terms of others. A target lists those that it lacks.
#pragma once

#include "ir/builder.h"

namespace sheen {

// In SPIR-V the op says whether it is signed, and its operands' types may differ. In text the types say it, and must
// agree. This casts the operands, and the result if need be.
Id matchSignedness(Builder& b, Id id);

// The ordered `!=` and the unordered `==`, `<`, `<=`, `>` and `>=`, from the comparisons that languages have.
Id expandRareComparison(Builder& b, Id id);

// FMod floors its quotient, and FRem truncates it.
Id expandFloatRemainder(Builder& b, Id id);
// SRem takes the dividend's sign, and SMod the divisor's.
Id expandSignedRemainder(Builder& b, Id id);

// Gives a Switch a 32-bit selector.
Id resizeSelector(Builder& b, Id id);

// Through PackHalf2x16.
Id expandQuantize(Builder& b, Id id);

// ModfStruct and FrexpStruct as Modf and Frexp into a local variable. A Modf or Frexp into anything but a whole local
// variable of the type that languages want gets one too.
Id lowerSplitFloat(Builder& b, Id id);

}  // namespace sheen
