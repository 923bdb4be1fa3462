#include "ir/constants.h"

#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen {
namespace {

// For a vector or a matrix.
Id repeated(Module& m, Id type, Id part) {
  std::array<Id, kMaxComponents> parts{part, part, part, part};
  return compositeConstant(m, type, Ids(parts).first(partCount(m, type)));
}

uint64_t bitsOfNumber(const Module& m, Id type, double value) {
  uint32_t width = bitWidth(m, type);
  return isFloat(m, type) ? scalars::fromDouble(value, width) : scalars::truncate(uint64_t(int64_t(value)), width);
}

}  // namespace

Id constantFromBits(Module& m, Id type, uint64_t bits) {
  if (isVector(m, type)) return repeated(m, type, constantFromBits(m, scalarOf(m, type), bits));
  uint32_t width = bitWidth(m, type);
  if (width > 32) return m.intern(Op::Constant, type, {}, {uint32_t(bits), uint32_t(bits >> 32)});
  return m.intern(Op::Constant, type, {}, {uint32_t(scalars::truncate(bits, width))});
}

Id numberConstant(Module& m, Id type, double value) { return constantFromBits(m, type, bitsOfNumber(m, type, value)); }
Id boolConstant(Module& m, bool value) { return constantFromBits(m, boolType(m), value ? 1 : 0); }
Id intConstant(Module& m, int32_t value) { return constantFromBits(m, intType(m), uint32_t(value)); }
Id uintConstant(Module& m, uint32_t value) { return constantFromBits(m, uintType(m), value); }
Id floatConstant(Module& m, float value) { return numberConstant(m, floatType(m), value); }

Id zeroConstant(Module& m, Id type) {
  if (isScalar(m, type) || isVector(m, type)) return constantFromBits(m, type, 0);
  if (isMatrix(m, type)) return repeated(m, type, zeroConstant(m, partType(m, type)));
  return m.intern(Op::ConstantNull, type);
}

std::optional<uint64_t> uniformBits(const Module& m, Id value) {
  const Inst& inst = m[value];
  if (inst.op == Op::Constant) return constantBits(m, value);
  if (inst.op != Op::ConstantComposite || !isVector(m, inst.type)) return std::nullopt;
  Ids parts = inst.operands();
  if (size_t(std::count(parts.begin(), parts.end(), parts[0])) != parts.size()) return std::nullopt;
  return uniformBits(m, parts[0]);
}

bool isNumber(const Module& m, Id value, double number) {
  std::optional<uint64_t> bits = uniformBits(m, value);
  return bits && *bits == bitsOfNumber(m, m.typeOf(value), number);
}

Id constantPart(Module& m, Id composite, uint32_t index) {
  const Inst& inst = m[composite];
  if (inst.op == Op::ConstantComposite)
    return inst.operand(inst.operandCount() == 1 ? 0 : index);  // a cooperative matrix has one for all
  Id type = partType(m, inst.type, index);
  return inst.op == Op::Undef ? undefinedValue(m, type) : zeroConstant(m, type);
}

}  // namespace sheen
