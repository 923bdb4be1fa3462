#pragma once

#include <optional>

#include "ir/module.h"

namespace sheen {

// These take a scalar or vector type, and fill every component.
Id constantFromBits(Module& m, Id type, uint64_t bits);
Id numberConstant(Module& m, Id type, double value);

Id boolConstant(Module& m, bool value);
Id intConstant(Module& m, int32_t value);
Id uintConstant(Module& m, uint32_t value);
Id floatConstant(Module& m, float value);
inline Id compositeConstant(Module& m, Id type, Ids parts) { return m.intern(Op::ConstantComposite, type, parts); }
inline Id undefinedValue(Module& m, Id type) { return m.intern(Op::Undef, type); }
// Scalars, vectors and matrices are spelled out, so that each has one zero; other types get a ConstantNull.
Id zeroConstant(Module& m, Id type);

// Known now, unlike a specialisation constant or Undef.
inline bool isConstant(const Module& m, Id value) {
  Op op = m[value].op;
  return op == Op::Constant || op == Op::ConstantComposite || op == Op::ConstantNull;
}

// Of a scalar Constant, or the default of a SpecConstant; zero-extended.
inline uint64_t constantBits(const Module& m, Id scalar) {
  Words words = m[scalar].literals();
  return words.size() > 1 ? uint64_t(words[1]) << 32 | words[0] : words[0];
}

// The bits of a scalar constant, or of a vector constant whose components are all the same.
std::optional<uint64_t> uniformBits(const Module& m, Id value);
// Whether `value` is that number in every component. Negative zero is not zero.
bool isNumber(const Module& m, Id value, double number);
// One part of a ConstantComposite, ConstantNull or Undef.
Id constantPart(Module& m, Id composite, uint32_t index);

}  // namespace sheen
