// Where things lie in a buffer, going by Offset, ArrayStride and MatrixStride alone.
#pragma once

#include "ir/decorations.h"
#include "ir/types.h"

namespace sheen {

// A type, with what the struct member above it says of its matrices. A column of a row-major matrix is a vector whose
// components are a matrix stride apart.
struct Layout {
  Id type;
  uint32_t matrixStride = 0;
  bool rowMajor = false;
};

// A call would hand the result back through memory, which stalls.
[[gnu::always_inline]] inline Layout memberLayout(const Module& m, Id member) {
  Id type = m.typeOf(member);
  if (!isMatrix(m, innermostElement(m, type))) return {type};
  return {type, decorationValue(m, member, spv::Decoration::MatrixStride).value_or(0),
          hasDecoration(m, member, spv::Decoration::RowMajor)};
}

// Refuses a member that has no Offset.
uint32_t memberOffset(const Module& m, Id member);

inline Layout partLayout(const Module& m, Layout whole, uint32_t index = 0) {
  if (isStruct(m, whole.type)) return memberLayout(m, members(m, whole.type)[index]);
  return {partType(m, whole.type), whole.matrixStride, whole.rowMajor};
}
// From one part to the next, in an array, matrix or vector.
uint32_t partStride(const Module& m, Layout whole);
uint32_t partOffset(const Module& m, Layout whole, uint32_t index);

// Of a scalar or physical pointer, or the components of a vector or matrix.
uint32_t scalarBytes(const Module& m, Id type);
// The same for the widest scalar anywhere in the type.
uint32_t widestScalarBytes(const Module& m, Id type);

constexpr uint64_t roundUp(uint64_t size, uint64_t alignment) { return (size + alignment - 1) / alignment * alignment; }

}  // namespace sheen
