// Reinterpreting and inspecting bits.
#include "emit/hlsl/operations.h"

namespace sheen::hlsl {
namespace {

Id unsignedLike(Module& m, Id type) { return withScalar(m, type, integerType(m, bitWidth(m, type), false)); }
bool isDouble(const Module& m, Id type) { return isFloat(m, type) && bitWidth(m, type) == 64; }

// A double is made from two uints, and comes apart into them.
Id bitcastDoubles(Builder& b, Id to, Id value) {
  Module& m = b.m;
  Id from = m.typeOf(value);
  Id word = uintType(m);
  if (isDouble(m, to)) {
    uint32_t share = componentCount(m, from) / componentCount(m, to);
    return b.generate(to, [&](uint32_t i) {
      Id words = b.bitcast(vectorType(m, word, 2), b.slice(value, i * share, share));
      return b.intrinsic("asdouble($*)", scalarOf(m, to), {b.extract(words, 0), b.extract(words, 1)});
    });
  }
  Id share = vectorType(m, scalarOf(m, to), componentCount(m, to) / componentCount(m, from));
  std::vector<Id> parts;
  for (uint32_t i = 0; i < componentCount(m, from); ++i) {
    Id low = b.variable(word, m.strings.intern("low"));
    Id high = b.variable(word, m.strings.intern("high"));
    b.intrinsic("asuint($*)", {}, {b.extract(value, i), low, high}, Op::Modf);
    parts.push_back(b.bitcast(share, b.concatenate({b.load(low), b.load(high)})));
  }
  return b.concatenate(parts);
}

// Between unsigned integers of different widths; the first component holds the lowest bits.
Id regroup(Builder& b, Id to, Id bits) {
  Module& m = b.m;
  Id scalar = scalarOf(m, to);
  uint32_t toWidth = bitWidth(m, to);
  uint32_t fromWidth = bitWidth(m, m.typeOf(bits));
  return b.generate(to, [&](uint32_t i) {
    uint32_t first = i * toWidth;
    Id part = b.extract(bits, first / fromWidth);
    part = b.convert(scalar, b.apply(Op::ShiftRightLogical, {part, uintConstant(m, first % fromWidth)}));
    for (uint32_t at = fromWidth; at < toWidth; at += fromWidth) {
      Id next = b.convert(scalar, b.extract(bits, (first + at) / fromWidth));
      part = b.apply(Op::BitwiseOr, {part, b.apply(Op::ShiftLeftLogical, {next, uintConstant(m, at)})});
    }
    return part;
  });
}

}  // namespace

Id lowerBitcast(Builder& b, Id id) {
  Module& m = b.m;
  Id value = m[id].operand(0);
  Id to = m.typeOf(id);
  Id from = m.typeOf(value);
  if (from == to) return value;
  if (isDouble(m, to) || isDouble(m, from)) return bitcastDoubles(b, to, value);
  if (bitWidth(m, to) != bitWidth(m, from))
    return b.bitcast(to, regroup(b, unsignedLike(m, to), b.bitcast(unsignedLike(m, from), value)));
  if (isFloat(m, to) == isFloat(m, from)) return {};
  using ByKind = std::array<std::string_view, 3>;
  ByKind spellings = bitWidth(m, to) == 16 ? ByKind{"asfloat16($0)", "asint16($0)", "asuint16($0)"}
                                           : ByKind{"asfloat($0)", "asint($0)", "asuint($0)"};
  return b.intrinsic(spellings[isFloat(m, to) ? 0 : isSigned(m, to) ? 1 : 2], to, {value});
}

Id lowerBitQuery(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id value = inst.operand(0);
  Id signedResult = withScalar(m, inst.type, intType(m));
  if (inst.op == Op::FindSMsb) return b.convert(inst.type, b.intrinsic("$T(firstbithigh($0))", signedResult, {value}));
  value = b.bitcast(unsignedLike(m, m.typeOf(value)), value);
  if (inst.op == Op::BitReverse) return b.bitcast(inst.type, b.intrinsic("reversebits($0)", m.typeOf(value), {value}));
  std::string_view spelling = inst.op == Op::BitCount   ? "countbits($0)"
                              : inst.op == Op::FindILsb ? "firstbitlow($0)"
                                                        : "firstbithigh($0)";
  Id result = b.intrinsic(spelling, withScalar(m, inst.type, uintType(m)), {value});
  // The -1 for no bit must stay -1 in a wider type.
  return b.convert(inst.type, bitWidth(m, inst.type) > 32 ? b.bitcast(signedResult, result) : result);
}

}  // namespace sheen::hlsl
