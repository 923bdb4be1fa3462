#include "emit/lower/expansions.h"

#include "ir/edit/blocks.h"
#include "ir/edit/rewrite.h"

namespace sheen {
namespace {

using enum Op;

// The inverse is the adjugate over the determinant.
class Inverter {
 public:
  explicit Inverter(Builder& builder) : b(builder), m(builder.m) {}

  Id invert(Id matrix) {
    Id type = m.typeOf(matrix);
    Id adjugate = columnCount(m, type) == 2   ? adjugate2(matrix)
                  : columnCount(m, type) == 3 ? adjugate3(matrix)
                                              : adjugate4(matrix);
    Id scalar = scalarOf(m, type);
    Id scale = b.apply(FDiv, {numberConstant(m, scalar, 1), b.make(Determinant, scalar, {matrix})});
    return b.apply(MatrixTimesScalar, {named(adjugate, "adjugate"), scale});
  }

 private:
  Id named(Id value, std::string_view name) {
    m[value].name = m.strings.intern(name);
    return value;
  }
  Id cross(Id x, Id y) { return b.apply(Cross, {x, y}); }
  Id dot(Id x, Id y) { return b.make(Dot, scalarOf(m, m.typeOf(x)), {x, y}); }
  Id scaled(Id vector, Id scalar) { return b.apply(VectorTimesScalar, {vector, scalar}); }
  Id negated(Id x) { return b.apply(FNegate, {x}); }
  Id fromRows(Id matrix, Ids rows) { return b.apply(Transpose, {b.construct(m.typeOf(matrix), rows)}); }

  Id adjugate2(Id matrix) {
    auto at = [&](uint32_t column, uint32_t row) { return b.extract(b.extract(matrix, column), row); };
    return b.construct(m.typeOf(matrix),
                       {b.concatenate({at(1, 1), negated(at(0, 1))}), b.concatenate({negated(at(1, 0)), at(0, 0)})});
  }

  Id adjugate3(Id matrix) {
    Id c[] = {b.extract(matrix, 0), b.extract(matrix, 1), b.extract(matrix, 2)};
    return fromRows(matrix, {cross(c[1], c[2]), cross(c[2], c[0]), cross(c[0], c[1])});
  }

  // Each column is a 3-vector `c` over a scalar `w`. The minors of the first two and the last two columns are shared.
  Id adjugate4(Id matrix) {
    std::array<Id, 4> c;
    std::array<Id, 4> w;
    for (uint32_t i = 0; i < 4; ++i) {
      c[i] = named(b.slice(b.extract(matrix, i), 0, 3), std::array{"a", "b", "c", "d"}[i]);
      w[i] = b.extract(b.extract(matrix, i), 3);
    }
    Id s = named(cross(c[0], c[1]), "s");
    Id t = named(cross(c[2], c[3]), "t");
    Id u = named(b.apply(FSub, {scaled(c[0], w[1]), scaled(c[1], w[0])}), "u");
    Id v = named(b.apply(FSub, {scaled(c[2], w[3]), scaled(c[3], w[2])}), "v");
    auto row = [&](Ids parts) { return named(b.concatenate(parts), "row"); };
    return fromRows(matrix, {row({b.apply(FAdd, {cross(c[1], v), scaled(t, w[1])}), negated(dot(c[1], t))}),
                             row({b.apply(FSub, {cross(v, c[0]), scaled(t, w[0])}), dot(c[0], t)}),
                             row({b.apply(FAdd, {cross(c[3], u), scaled(s, w[3])}), negated(dot(c[3], s))}),
                             row({b.apply(FSub, {cross(u, c[2]), scaled(s, w[2])}), dot(c[2], s)})});
  }

  Builder& b;
  Module& m;
};

Id newInverseFunction(Module& m, Id type) {
  Id function = m.create(Function, type, {}, {0});
  m[function].name = m.strings.intern("inverse");
  Id block = newBlock(m, function);
  Id matrix = newParameter(m, block, type, m.strings.intern("m"));
  setParameters(m, block, {matrix});
  Builder b(m);
  b.emit(Return, {}, {Inverter(b.atEnd(block)).invert(matrix)});
  return function;
}

Id expandRefract(Builder& b, Id incident, Id normal, Id ratio) {
  Id one = numberConstant(b.m, b.m.typeOf(incident), 1);
  Id zero = zeroConstant(b.m, b.m.typeOf(incident));
  Id eta = b.convert(b.m.typeOf(incident), ratio);
  Id cosine = b.apply(FMul, {normal, incident});
  Id sineSquared = b.apply(FSub, {one, b.apply(FMul, {cosine, cosine})});
  Id k = b.apply(FSub, {one, b.apply(FMul, {b.apply(FMul, {eta, eta}), sineSquared})});
  Id bend = b.apply(FAdd, {b.apply(FMul, {eta, cosine}), b.apply(Sqrt, {k})});
  Id ray = b.apply(FSub, {b.apply(FMul, {eta, incident}), b.apply(FMul, {bend, normal})});
  return b.select(b.compare(FOrdLessThan, k, zero), zero, ray);
}

// Long multiplication on half words.
Id unsignedHighProduct(Builder& b, Id x, Id y) {
  Id type = b.m.typeOf(x);
  uint32_t half = bitWidth(b.m, type) / 2;
  auto low = [&](Id v) { return b.apply(BitwiseAnd, {v, constantFromBits(b.m, type, (uint64_t{1} << half) - 1)}); };
  auto high = [&](Id v) { return b.apply(ShiftRightLogical, {v, constantFromBits(b.m, type, half)}); };
  Id parts[] = {low(x), high(x), low(y), high(y)};
  Id first = b.apply(IAdd, {b.apply(IMul, {parts[1], parts[2]}), high(b.apply(IMul, {parts[0], parts[2]}))});
  Id second = b.apply(IAdd, {b.apply(IMul, {parts[0], parts[3]}), low(first)});
  return b.apply(IAdd, {b.apply(IAdd, {b.apply(IMul, {parts[1], parts[3]}), high(first)}), high(second)});
}

// One component of a vector, or one byte of a packed word, widened to `type`.
Id dotFactor(Builder& b, Id operand, uint32_t index, bool hasSign, Id type) {
  Module& m = b.m;
  Id factor = b.extract(operand, index);
  factor = b.bitcast(withSignedness(m, m.typeOf(factor), hasSign), factor);
  if (!isVector(m, m.typeOf(operand))) {
    factor = b.apply(hasSign ? BitFieldSExtract : BitFieldUExtract,
                     {factor, uintConstant(m, 8 * index), uintConstant(m, 8)});
  }
  return b.convert(type, factor);
}

Id addSaturating(Builder& b, Id x, Id y, bool hasSign) {
  Module& m = b.m;
  Id type = m.typeOf(x);
  Id sum = b.apply(IAdd, {x, y});
  if (!hasSign) return b.select(b.compare(ULessThan, sum, x), numberConstant(m, type, -1), sum);
  Id zero = zeroConstant(m, type);
  Id flipped = b.apply(BitwiseAnd, {b.apply(BitwiseXor, {sum, x}), b.apply(BitwiseXor, {sum, y})});
  uint64_t lowest = uint64_t{1} << (bitWidth(m, type) - 1);
  Id limit =
      b.select(b.compare(SLessThan, x, zero), constantFromBits(m, type, lowest), constantFromBits(m, type, lowest - 1));
  return b.select(b.compare(SLessThan, flipped, zero), limit, sum);
}

Id ballotBit(Builder& b, Id ballot, Id lane) {
  Module& m = b.m;
  Id word = b.make(VectorExtractDynamic, uintType(m), {ballot, b.apply(UDiv, {lane, uintConstant(m, 32)})});
  Id shifted = b.apply(ShiftRightLogical, {word, b.apply(UMod, {lane, uintConstant(m, 32)})});
  return b.compare(INotEqual, b.apply(BitwiseAnd, {shifted, uintConstant(m, 1)}), uintConstant(m, 0));
}

}  // namespace

void expandMatrixInverses(Module& m) {
  if (!m.mayHave(MatrixInverse)) return;
  std::vector<Id> added;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op != MatrixInverse) return;
    auto known = std::find_if(added.begin(), added.end(), [&](Id other) { return m.typeOf(other) == m.typeOf(id); });
    Id function = known != added.end() ? *known : added.emplace_back(newInverseFunction(m, m.typeOf(id)));
    m.reshape(id, FunctionCall, {function, m[id].operand(0)});
  });
  m.functions.insert(m.functions.begin(), added.begin(), added.end());
}

Id expandScalarGeometry(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id x = inst.operand(0);
  if (isVector(m, m.typeOf(x))) return {};
  switch (inst.op) {
    case Length: return b.apply(FAbs, {x});
    case Distance: return b.apply(FAbs, {b.apply(FSub, inst.operands())});
    case Normalize: return b.apply(FSign, {x});
    case FaceForward: {
      Id faces = b.compare(FOrdLessThan, b.apply(FMul, inst.operands().subspan(1)), zeroConstant(m, inst.type));
      return b.select(faces, x, b.apply(FNegate, {x}));
    }
    case Reflect: {
      Id twice = b.apply(FMul, {numberConstant(m, inst.type, 2), b.apply(FMul, {inst.operand(1), x})});
      return b.apply(FSub, {x, b.apply(FMul, {twice, inst.operand(1)})});
    }
    default: return expandRefract(b, x, inst.operand(1), inst.operand(2));
  }
}

Id expandOuterProduct(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  return b.generate(inst.type, [&](uint32_t column) {
    return b.apply(VectorTimesScalar, {inst.operand(0), b.extract(inst.operand(1), column)});
  });
}

Id expandWideArithmetic(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id part = partType(m, inst.type, 0);
  Id type = withSignedness(m, part, false);
  Id x = b.bitcast(type, inst.operand(0));
  Id y = b.bitcast(type, inst.operand(1));
  Id low = b.apply(inst.op == IAddCarry ? IAdd : inst.op == ISubBorrow ? ISub : IMul, {x, y});
  Id high = inst.op == IAddCarry    ? b.convert(type, b.compare(ULessThan, low, x))
            : inst.op == ISubBorrow ? b.convert(type, b.compare(ULessThan, x, y))
                                    : unsignedHighProduct(b, x, y);
  if (inst.op == SMulExtended) {  // read as unsigned, a negative factor is too large by one high word
    Id zero = zeroConstant(m, type);
    high = b.apply(ISub, {high, b.select(b.compare(SLessThan, x, zero), y, zero)});
    high = b.apply(ISub, {high, b.select(b.compare(SLessThan, y, zero), x, zero)});
  }
  return b.construct(inst.type, {b.bitcast(part, low), b.bitcast(part, high)});
}

Id expandIntegerDot(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  bool firstHasSign = inst.op != UDot && inst.op != UDotAccSat;
  bool secondHasSign = inst.op == SDot || inst.op == SDotAccSat;
  Id operands = m.typeOf(inst.operand(0));
  Id sum = zeroConstant(m, inst.type);
  for (uint32_t i = 0; i < (isVector(m, operands) ? componentCount(m, operands) : 4); ++i) {
    Id product = b.apply(IMul, {dotFactor(b, inst.operand(0), i, firstHasSign, inst.type),
                                dotFactor(b, inst.operand(1), i, secondHasSign, inst.type)});
    sum = b.apply(IAdd, {sum, product});
  }
  return inst.operandCount() == 2 ? sum : addSaturating(b, sum, inst.operand(2), firstHasSign);
}

// The set numbers from 1 the minima, the maxima and the medians, each for floats, unsigned and signed integers.
Id expandTrinaryMinMax(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  uint32_t index = inst.literal(0) - 1;
  if (b.m.nameOf(inst.operand(0)) != "SPV_AMD_shader_trinary_minmax" || index >= 9 || inst.operandCount() != 4)
    return {};
  Ids x = inst.operands().subspan(1);
  bool isWellTyped = !isMatrix(b.m, inst.type) &&
                     (index % 3 == 0 ? isFloat(b.m, inst.type) : isInteger(b.m, inst.type)) &&
                     std::all_of(x.begin(), x.end(), [&](Id operand) { return b.m.typeOf(operand) == inst.type; });
  if (!isWellTyped) return {};
  Op least = std::array{FMin, UMin, SMin}[index % 3];
  Op most = std::array{FMax, UMax, SMax}[index % 3];
  if (index >= 6) {
    Id lower = b.apply(least, x.first(2));
    return b.apply(most, {lower, b.apply(least, {b.apply(most, x.first(2)), x[2]})});
  }
  Op pick = index < 3 ? least : most;
  return b.apply(pick, {b.apply(pick, x.first(2)), x[2]});
}

Id lanesBelow(Builder& b, Id count) {
  Module& m = b.m;
  Id type = vectorType(m, uintType(m), 4);
  Id starts =
      compositeConstant(m, type, {uintConstant(m, 0), uintConstant(m, 32), uintConstant(m, 64), uintConstant(m, 96)});
  Id counts = b.apply(ISub, {b.apply(UMax, {b.splat(count, 4), starts}), starts});
  Id one = numberConstant(m, type, 1);
  Id partial = b.apply(ISub, {b.apply(ShiftLeftLogical, {one, counts}), one});
  return b.select(b.compare(ULessThan, counts, numberConstant(m, type, 32)), partial, constantFromBits(m, type, ~0U));
}

Id expandBallotQuery(Builder& b, Id id, Id lane, Id laneCount) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id word = uintType(m);
  Id ballot = b.bitcast(vectorType(m, word, 4), inst.operand(1));
  if (inst.op == GroupNonUniformInverseBallot) return ballotBit(b, ballot, lane);
  if (inst.op == GroupNonUniformBallotBitExtract) return ballotBit(b, ballot, b.convert(word, inst.operand(2)));

  auto scan = inst.literalCount() > 0 ? spv::GroupOperation(inst.literal(0)) : spv::GroupOperation::Reduce;
  Id counted = scan == spv::GroupOperation::Reduce ? laneCount : lane;
  if (scan == spv::GroupOperation::InclusiveScan) counted = b.apply(IAdd, {lane, uintConstant(m, 1)});
  ballot = b.apply(BitwiseAnd, {ballot, lanesBelow(b, counted)});
  bool wantsLowest = inst.op == GroupNonUniformBallotFindLSB;
  Id result = uintConstant(m, 0);
  for (uint32_t step = 0; step < 4; ++step) {
    uint32_t index = wantsLowest ? 3 - step : step;  // the last word that has a bit decides
    Id bits = b.extract(ballot, index);
    if (inst.op == GroupNonUniformBallotBitCount) {
      result = b.apply(IAdd, {result, b.apply(BitCount, {bits})});
    } else {
      Id found = b.apply(IAdd, {b.apply(wantsLowest ? FindILsb : FindUMsb, {bits}), uintConstant(m, 32 * index)});
      result = b.select(b.compare(INotEqual, bits, uintConstant(m, 0)), found, result);
    }
  }
  return b.convert(inst.type, result);
}

}  // namespace sheen
