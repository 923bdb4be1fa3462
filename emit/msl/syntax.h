#pragma once

#include "emit/text/syntax.h"
#include "emit/text/text_buffer.h"
#include "ir/module.h"

namespace sheen::msl {

const Syntax& syntax();

// A `packed_` vector is a vector type with a second literal. Only buffers hold one.
inline Id packedVectorType(Module& m, Id vector) {
  return m.intern(Op::TypeVector, {}, m[vector].operands(), {m[vector].literal(0), 1});
}
inline bool isPackedVector(const Module& m, Id type) {
  return m[type].op == Op::TypeVector && m[type].literalCount() == 2;
}

std::string_view scalarName(const Module& m, Id scalar);
void printNumericType(TextBuffer& out, const Module& m, Id type);
std::string_view addressSpace(spv::StorageClass storage);

}  // namespace sheen::msl
