#include "emit/lower/arithmetic.h"

#include "ir/analysis/memory.h"
#include "ir/control.h"

namespace sheen {
namespace {

// Whether the operand must have the op's signedness. Shift counts, bit offsets and the like need not.
bool isGoverned(const char* signature, size_t operand) {
  char letter = signature[operand + 1];
  return letter == 'w' || letter == 'c' || letter == '=' || (letter == 'i' && operand == 0);
}

}  // namespace

Id matchSignedness(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  const OpTraits& row = traits(inst.op);
  if (!row.signature || inst.operandCount() == 0) return {};
  char first = row.signature[1];
  bool hasSign = row.signedness != Signedness::Either;
  if ((!hasSign && first != 'w' && row.signature[2] != 'c') || first == 'p') return {};

  bool givesInteger = isInteger(m, inst.type);
  bool wanted = hasSign ? row.signedness == Signedness::Signed
                        : isSigned(m, givesInteger ? inst.type : m.typeOf(inst.operand(0)));
  for (size_t i = 0; i < inst.operandCount() && row.signature[i + 1] != '+'; ++i) {
    Id& operand = inst.operands()[i];
    if (isGoverned(row.signature, i)) operand = b.bitcast(withSignedness(m, m.typeOf(operand), wanted), operand);
  }
  if (!givesInteger || isSigned(m, inst.type) == wanted) return {};
  return b.bitcast(inst.type, b.make(inst.op, withSignedness(m, inst.type, wanted), inst.operands(), inst.literals()));
}

Id expandRareComparison(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  auto compare = [&](Op op) { return b.compare(op, inst.operand(0), inst.operand(1)); };
  auto negated = [&](Op op) { return b.apply(Op::LogicalNot, {compare(op)}); };
  switch (inst.op) {
    case Op::FOrdNotEqual: return b.apply(Op::LogicalOr, {compare(Op::FOrdLessThan), compare(Op::FOrdGreaterThan)});
    case Op::FUnordEqual: return negated(Op::FOrdNotEqual);
    case Op::FUnordLessThan: return negated(Op::FOrdGreaterThanEqual);
    case Op::FUnordLessThanEqual: return negated(Op::FOrdGreaterThan);
    case Op::FUnordGreaterThan: return negated(Op::FOrdLessThanEqual);
    default: return negated(Op::FOrdLessThan);
  }
}

Id expandFloatRemainder(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  Id quotient = b.apply(inst.op == Op::FMod ? Op::Floor : Op::Trunc, {b.apply(Op::FDiv, inst.operands())});
  return b.apply(Op::FSub, {inst.operand(0), b.apply(Op::FMul, {inst.operand(1), quotient})});
}

Id expandSignedRemainder(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  Id divisor = inst.operand(1);
  if (inst.op == Op::SRem)
    return b.apply(Op::ISub, {inst.operand(0), b.apply(Op::IMul, {divisor, b.apply(Op::SDiv, inst.operands())})});
  Id remainder = b.apply(Op::SRem, inst.operands());
  Id zero = zeroConstant(b.m, inst.type);
  Id signsDiffer = b.compare(Op::SLessThan, b.apply(Op::BitwiseXor, {remainder, divisor}), zero);
  Id isOff = b.apply(Op::LogicalAnd, {b.compare(Op::INotEqual, remainder, zero), signsDiffer});
  return b.select(isOff, b.apply(Op::IAdd, {remainder, divisor}), remainder);
}

Id resizeSelector(Builder& b, Id id) {
  Module& m = b.m;
  Inst& choice = m[id];
  Id selector = choice.operand(0);
  uint32_t width = bitWidth(m, m.typeOf(selector));
  if (width < 32) choice.operands()[0] = b.make(Op::UConvert, uintType(m), {selector});
  if (width <= 32) return {};
  Id number = uintConstant(m, 0);  // the cases are numbered from 1
  for (size_t i = caseBlocks(choice).size(); i-- > 0;) {
    Id matches = b.compare(Op::IEqual, selector, constantFromBits(m, m.typeOf(selector), caseValue(choice, i)));
    number = b.select(matches, uintConstant(m, uint32_t(i + 1)), number);
    setCaseValue(choice, i, i + 1);
  }
  choice.operands()[0] = number;
  return {};
}

Id expandQuantize(Builder& b, Id id) {
  Module& m = b.m;
  Id pair = vectorType(m, floatType(m), 2);
  return b.generate(m.typeOf(id), [&](uint32_t i) {
    Id packed = b.make(Op::PackHalf2x16, uintType(m), {b.splat(b.extract(m[id].operand(0), i), 2)});
    // What would be a denormal half becomes zero.
    Id rounded = b.extract(b.make(Op::UnpackHalf2x16, pair, {packed}), 0);
    Id isTiny = b.compare(Op::FOrdLessThan, b.apply(Op::FAbs, {rounded}), floatConstant(m, 0x1p-14F));
    return b.select(isTiny, floatConstant(m, 0), rounded);
  });
}

Id lowerSplitFloat(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id value = inst.operand(0);
  bool isModf = inst.op == Op::Modf || inst.op == Op::ModfStruct;
  Id secondType = isModf ? m.typeOf(value) : withScalar(m, m.typeOf(value), intType(m));
  Id address = inst.operandCount() > 1 ? inst.operand(1) : Id{};
  if (isLocalVariable(m, address) && storedType(m, address) == secondType) return {};

  Id variable = b.variable(secondType, m.strings.intern(isModf ? "whole" : "exponent"));
  Id first = b.emit(isModf ? Op::Modf : Op::Frexp, m.typeOf(value), {value, variable});
  Id second = b.convert(address ? storedType(m, address) : partType(m, inst.type, 1), b.load(variable));
  if (!address) return b.construct(inst.type, {first, second});
  b.store(address, second);
  return first;
}

}  // namespace sheen
