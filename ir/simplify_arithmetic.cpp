// Identities of integers, booleans and floats. A rule for floats keeps every bit, unless it asks for fast math.
#include "ir/comparisons.h"
#include "ir/constants.h"
#include "ir/fold.h"
#include "ir/simplify.h"
#include "ir/types.h"

namespace sheen {
namespace {

// Each rule returns what replaces the instruction, or none. One that reshapes it instead returns simplify()'s answer.
class Rules {
 public:
  Rules(Module& module, Id id) : m(module), id_(id), inst_(module[id]) {}

  Id apply() {
    switch (inst_.op) {
      case Op::Select: return select();
      case Op::Bitcast: return bitcast();
      case Op::LogicalNot: return logicalNot();
      case Op::Not:
      case Op::SNegate:
      case Op::Transpose: return undoInverse();
      case Op::FNegate: return negate();
      case Op::FAbs:
      case Op::Floor:
      case Op::Ceil:
      case Op::Trunc: return m[left()].op == inst_.op ? left() : Id{};
      case Op::FClamp: return clamp();
      case Op::FMin:
      case Op::FMax:
      case Op::SMin:
      case Op::SMax:
      case Op::UMin:
      case Op::UMax: return left() == right() ? fitting(left()) : Id{};
      case Op::IAdd:
      case Op::ISub: return integerSum();
      case Op::BitwiseXor: return left() == right() ? number(0) : withoutIdentity(0);
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return withoutIdentity(0);
      case Op::UDiv:
      case Op::SDiv: return withoutIdentity(1);
      case Op::IMul: return lattice(1, 0);
      case Op::LogicalAnd: return left() == right() ? left() : lattice(1, 0);
      case Op::LogicalOr: return left() == right() ? left() : lattice(0, 1);
      case Op::BitwiseAnd: return left() == right() ? fitting(left()) : lattice(-1, 0);
      case Op::BitwiseOr: return left() == right() ? fitting(left()) : lattice(0, -1);
      case Op::FAdd:
      case Op::FSub: return floatSum();
      case Op::FMul:
      case Op::VectorTimesScalar: return floatProduct();
      case Op::FDiv: return floatQuotient();
      case Op::FMix:
      case Op::Pow: return isFast() ? trivialCall() : Id{};
      case Op::FOrdLessThan:
      case Op::FOrdLessThanEqual:
      case Op::FOrdGreaterThan:
      case Op::FOrdGreaterThanEqual: return compareClamped();
      default: return isIntegerComparison(inst_.op) ? integerComparison() : Id{};
    }
  }

 private:
  Id left() const { return inst_.operand(0); }
  Id right() const { return inst_.operand(1); }
  Id number(double value) const { return numberConstant(m, inst_.type, value); }
  // Integer operands need not have the result's signedness.
  Id fitting(Id value) const { return m.typeOf(value) == inst_.type ? value : Id{}; }
  bool isFast() const { return m.floatRules == FloatRules::Fast && !inst_.has(Flag::NoContraction); }
  // An operand whose definition may be looked into.
  bool is(Id value, Op op) const { return m[value].op == op && m[value].parent && !m[value].has(Flag::NonUniform); }
  Id inner(Id value, size_t operand = 0) const { return m.resolve(m[value].operand(operand)); }

  Id become(Op op, Ids operands) {
    m.reshape(id_, op, operands);
    return simplify(m, id_);
  }

  // `op` on constants, with this instruction's type.
  Id folded(Op op, Ids operands) {
    Inst like = inst_;
    like.op = op;
    return foldConstants(m, like, operands);
  }

  Id withoutIdentity(double identity) const {
    if (isNumber(m, right(), identity)) return fitting(left());
    return traits(inst_.op).commutative && isNumber(m, left(), identity) ? fitting(right()) : Id{};
  }

  // For an op where one constant vanishes and another decides the result.
  Id lattice(double identity, double absorbing) {
    if (isNumber(m, left(), absorbing) || isNumber(m, right(), absorbing)) return number(absorbing);
    if (Id other = withoutIdentity(identity)) return other;
    return joinConstants(inst_.op, inst_.op);
  }

  // (x op a) op b is x op (a join b).
  Id joinConstants(Op innerOp, Op join) {
    if (!is(left(), innerOp) || m.typeOf(left()) != inst_.type || m[left()].has(Flag::NoContraction)) return {};
    bool hasOneShape = m.typeOf(right()) == inst_.type && m.typeOf(inner(left(), 1)) == inst_.type;
    Id joined = hasOneShape && !inst_.decorations ? folded(join, {inner(left(), 1), right()}) : Id{};
    return joined ? become(innerOp, {inner(left()), joined}) : Id{};
  }

  Id joinSummands(Op add, Op subtract) {
    Op innerOp = m[left()].op;
    if (!isConstant(m, right()) || (innerOp != add && innerOp != subtract)) return {};
    return joinConstants(innerOp, innerOp == inst_.op ? add : subtract);
  }

  Id undoInverse() const { return is(left(), inst_.op) ? fitting(inner(left())) : Id{}; }

  Id bitcast() {
    if (Id same = fitting(left())) return same;
    bool isNumeric = !isPointer(m, inst_.type) && is(left(), Op::Bitcast) && !isPointer(m, m.typeOf(inner(left())));
    bool keepsShape = isNumeric && isComponentwise(m, inst_) && isComponentwise(m, m[left()]);
    return keepsShape ? become(Op::Bitcast, {inner(left())}) : undoInverse();
  }

  Id logicalNot() {
    Op opposite = oppositeOf(m[left()].op);
    if (opposite == Op::Nop || !m[left()].parent || m[left()].name) return undoInverse();
    return become(opposite, {inner(left()), inner(left(), 1)});
  }

  Id select() {
    Id condition = left();
    Id ifTrue = inst_.operand(1);
    Id ifFalse = inst_.operand(2);
    if (std::optional<uint64_t> taken = uniformBits(m, condition)) return *taken != 0 ? ifTrue : ifFalse;
    if (ifTrue == ifFalse) return ifTrue;
    if (is(condition, Op::LogicalNot)) return become(Op::Select, {inner(condition), ifFalse, ifTrue});
    if (m.typeOf(condition) != inst_.type) return {};
    if (isNumber(m, ifTrue, 0) && isNumber(m, ifFalse, 1)) return become(Op::LogicalNot, {condition});
    if (ifFalse == condition || isNumber(m, ifFalse, 0)) return become(Op::LogicalAnd, {condition, ifTrue});
    if (ifTrue == condition || isNumber(m, ifTrue, 1)) return become(Op::LogicalOr, {condition, ifFalse});
    return {};
  }

  // A boolean that was stored as an integer comes back as (c ? 1 : 0) != 0.
  Id integerComparison() {
    if (left() == right()) return number(comparisonOf(inst_.op).ifEqual ? 1 : 0);
    if (!is(left(), Op::Select) || m.typeOf(inner(left())) != inst_.type) return {};
    Id ifTrue = foldConstants(m, inst_, {inner(left(), 1), right()});
    Id ifFalse = foldConstants(m, inst_, {inner(left(), 2), right()});
    return ifTrue && ifFalse ? become(Op::Select, {inner(left()), ifTrue, ifFalse}) : Id{};
  }

  // Both bounds on one side decide it. A clamp may turn NaN into either bound.
  Id compareClamped() {
    if (!is(left(), Op::FClamp) && !is(left(), Op::NClamp)) return {};
    Id atLowest = foldConstants(m, inst_, {inner(left(), 1), right()});
    return atLowest == foldConstants(m, inst_, {inner(left(), 2), right()}) ? atLowest : Id{};
  }

  Id integerSum() {
    if (Id other = withoutIdentity(0)) return other;
    if (inst_.op == Op::ISub && left() == right()) return number(0);
    if (inst_.op == Op::ISub && is(left(), Op::IAdd) && inner(left(), 1) == right()) return fitting(inner(left()));
    return joinSummands(Op::IAdd, Op::ISub);
  }

  Id negate() {
    if (Id original = undoInverse()) return original;
    bool isScaled = (is(left(), Op::FMul) || is(left(), Op::VectorTimesScalar)) && m[left()].flags == inst_.flags;
    return isScaled && !m[left()].name ? withNegatedFactor(m[left()].op, inner(left()), inner(left(), 1)) : Id{};
  }

  Id withNegatedFactor(Op op, Id value, Id factor) {
    std::optional<uint64_t> bits = uniformBits(m, factor);
    if (!bits || m.floatRules == FloatRules::RoundsTowardsZero) return {};
    uint64_t sign = uint64_t{1} << (bitWidth(m, inst_.type) - 1);
    return become(op, {value, constantFromBits(m, m.typeOf(factor), *bits ^ sign)});
  }

  Id clamp() const {
    bool isRepeated = is(left(), Op::FClamp) && inner(left(), 1) == right() && inner(left(), 2) == inst_.operand(2);
    return isRepeated ? left() : Id{};
  }

  // -0 + 0 is +0, so only subtracting zero is nothing.
  Id floatSum() {
    bool adds = inst_.op == Op::FAdd;
    if (Id other = withoutIdentity(adds ? -0.0 : 0.0)) return other;
    if (is(right(), Op::FNegate)) return become(adds ? Op::FSub : Op::FAdd, {left(), inner(right())});
    if (adds && is(left(), Op::FNegate)) return become(Op::FSub, {right(), inner(left())});
    if (!isFast()) return {};
    if (Id other = withoutIdentity(0)) return other;
    if (!adds && left() == right()) return number(0);
    if (!adds && isNumber(m, left(), 0)) return become(Op::FNegate, {right()});
    if (adds && isConstant(m, left()) && !isConstant(m, right())) return become(Op::FAdd, {right(), left()});
    return joinSummands(Op::FAdd, Op::FSub);
  }

  // The scalar that a vector has in every component, or none.
  Id splatted(Id vector) const {
    Ids parts = is(vector, Op::CompositeConstruct) ? Ids(m[vector].operands()) : Ids();
    bool isSplat = parts.size() > 1 && parts.size() == componentCount(m, inst_.type) &&
                   size_t(std::count(parts.begin(), parts.end(), parts[0])) == parts.size();
    return isSplat ? m.resolve(parts[0]) : Id{};
  }

  Id floatProduct() {
    if (Id other = withoutIdentity(1)) return other;
    if (is(left(), Op::FNegate) && isConstant(m, right())) return withNegatedFactor(inst_.op, inner(left()), right());
    if (Id scalar = splatted(right())) return become(Op::VectorTimesScalar, {left(), scalar});
    if (Id scalar = inst_.op == Op::FMul ? splatted(left()) : Id{})
      return become(Op::VectorTimesScalar, {right(), scalar});
    if (!isFast()) return {};
    if (isNumber(m, left(), 0) || isNumber(m, right(), 0)) return number(0);
    if (inst_.op == Op::FMul && isConstant(m, left()) && !isConstant(m, right()))
      return become(Op::FMul, {right(), left()});
    return joinConstants(inst_.op, Op::FMul);
  }

  Id floatQuotient() {
    if (Id other = withoutIdentity(1)) return other;
    if (!isFast()) return {};
    if (isNumber(m, left(), 0)) return number(0);
    Id reciprocal = folded(Op::FDiv, {number(1), right()});
    return reciprocal ? become(Op::FMul, {left(), reciprocal}) : Id{};
  }

  Id trivialCall() {
    Id last = inst_.operands().back();
    if (inst_.op == Op::FMix)
      return isNumber(m, last, 1) ? right() : isNumber(m, last, 0) || left() == right() ? left() : Id{};
    if (isNumber(m, last, 2)) return become(Op::FMul, {left(), left()});
    if (isNumber(m, last, 0.5)) return become(Op::Sqrt, {left()});
    return isNumber(m, last, 1) ? left() : Id{};
  }

  Module& m;
  Id id_;
  const Inst& inst_;
};

}  // namespace

Id simplifyArithmetic(Module& m, Id id) { return Rules(m, id).apply(); }

}  // namespace sheen
