// Where things lie in a buffer, going by Offset, ArrayStride and MatrixStride alone.
#pragma once

#include "ir/module.h"

namespace sheen {

// A type, with what the struct member above it says of its matrices. A column of a row-major matrix is a vector whose
// components are a matrix stride apart.
struct Layout {
  Id type;
  uint32_t matrixStride = 0;
  bool rowMajor = false;
};

Layout memberLayout(const Module& m, Id member);
// Refuses a member that has no Offset.
uint32_t memberOffset(const Module& m, Id member);

Layout partLayout(const Module& m, Layout whole, uint32_t index = 0);
// From one part to the next, in an array, matrix or vector.
uint32_t partStride(const Module& m, Layout whole);
uint32_t partOffset(const Module& m, Layout whole, uint32_t index);

// Of a scalar or physical pointer, or the components of a vector or matrix.
uint32_t scalarBytes(const Module& m, Id type);
// The same for the widest scalar anywhere in the type.
uint32_t widestScalarBytes(const Module& m, Id type);

constexpr uint64_t roundUp(uint64_t size, uint64_t alignment) { return (size + alignment - 1) / alignment * alignment; }

}  // namespace sheen
