// Rules for rewriteModule(), and helpers for them, that take composites apart.
#pragma once

#include "ir/builder.h"

namespace sheen {

// The same levels of array as `type` has, if any, around `element`.
Id withInnermost(Module& m, Id type, Id element);
// An array's length, going by a specialisation constant's default; 1 if it is not known.
uint32_t defaultLength(const Module& m, Id array);

// `value` as a `type` of the same shape, whose structs, strides or signedness may differ.
Id copyByParts(Builder& b, Id type, Id value);
Id selectByParts(Builder& b, Id select);
// The instruction, once for each component of its vector operands.
Id applyPerComponent(Builder& b, Id id);
// A Load or Store as one for each part, for memory that a language cannot treat as a single value.
Id accessByParts(Builder& b, Id access);

// A constant index past the end is undefined if it runs, but in text it is an error even if it never does. This makes
// it the last index, in an AccessChain or VectorExtractDynamic.
void clampConstantIndices(Module& m, Id id);

// Leaves constructors, Splats and swizzles of one vector: takes CompositeConstruct, VectorShuffle, and CompositeInsert
// or VectorInsertDynamic on a vector.
Id lowerVectorAssembly(Builder& b, Id id);

// An insert into anything else becomes a store into a copy. A row of inserts shares one copy.
class InsertLowering {
 public:
  Id operator()(Builder& b, Id insert);

 private:
  IdMap<Id> latestLoads_;  // by copy
};

}  // namespace sheen
