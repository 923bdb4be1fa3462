#include "ir/simplify.h"

#include "ir/constants.h"
#include "ir/scalars.h"
#include "ir/types.h"

namespace sheen {
namespace {

// A scalar operand stands for every component.
std::optional<uint64_t> ordinaryComponent(const Module& m, Id constant, uint32_t component) {
  Id scalar = m[constant].op == Op::ConstantComposite ? m[constant].operand(component) : constant;
  if (m[scalar].op != Op::Constant) return std::nullopt;
  uint64_t bits = constantBits(m, scalar);
  const Inst& type = m[m.typeOf(scalar)];
  if (type.op != Op::TypeFloat) return bits;
  uint32_t width = type.literal(0);
  bool isIeee = type.literalCount() == 1;
  return isIeee && scalars::isOrdinary(scalars::toDouble(bits, width), width) ? std::optional(bits) : std::nullopt;
}

// The other operand, if one of them is `identity`.
Id withoutIdentity(const Module& m, const Inst& inst, double identity) {
  Id other;
  if (isNumber(m, inst.operand(1), identity)) other = inst.operand(0);
  if (traits(inst.op).commutative && isNumber(m, inst.operand(0), identity)) other = inst.operand(1);
  return m.typeOf(other) == inst.type ? other : Id{};
}

// The same for an op where one constant vanishes and another decides the result.
Id identityOrAbsorbed(Module& m, const Inst& inst, double identity, double absorbing) {
  if (isNumber(m, inst.operand(0), absorbing) || isNumber(m, inst.operand(1), absorbing)) {
    return numberConstant(m, inst.type, absorbing);
  }
  return withoutIdentity(m, inst, identity);
}

Id simplifySelect(const Module& m, const Inst& select) {
  Id condition = select.operand(0);
  if (std::optional<uint64_t> taken = uniformBits(m, condition)) return select.operand(*taken != 0 ? 1 : 2);
  if (select.operand(1) == select.operand(2)) return select.operand(1);
  bool isCondition =
      m.typeOf(condition) == select.type && isNumber(m, select.operand(1), 1) && isNumber(m, select.operand(2), 0);
  return isCondition ? condition : Id{};
}

Id undoInverse(const Module& m, const Inst& inst) {
  const Inst& inner = m[inst.operand(0)];
  return inner.op == inst.op && m.typeOf(inner.operand(0)) == inst.type ? inner.operand(0) : Id{};
}

void joinChains(Module& m, Id id) {
  const Inst& base = m[m[id].operand(0)];
  if (base.op != Op::AccessChain) return;
  std::vector<Id> operands = base.operands().copy();
  operands.insert(operands.end(), m[id].operands().begin() + 1, m[id].operands().end());
  m.setOperands(id, operands);
  m[id].flags.add(base.flags);
}

Id makeIndexLiteral(Module& m, Id id) {
  const Inst& inst = m[id];
  Id vector = inst.operand(0);
  std::optional<uint64_t> index = uniformBits(m, inst.operands().back());
  if (!index || *index >= componentCount(m, m.typeOf(vector))) return {};
  if (inst.op == Op::VectorExtractDynamic) {
    m.reshape(id, Op::CompositeExtract, {vector}, {uint32_t(*index)});
  } else {
    m.reshape(id, Op::CompositeInsert, {inst.operand(1), vector}, {uint32_t(*index)});
  }
  return simplifyComposite(m, id);
}

}  // namespace

Id foldConstants(Module& m, Op op, Id type, Ids operands) {
  Fold fold = traits(op).fold;
  if (!fold || !std::all_of(operands.begin(), operands.end(), [&](Id o) { return isConstant(m, o); })) return {};
  Id operandType = m.typeOf(operands[0]);
  uint32_t count = componentCount(m, type);
  Id scalar = scalarOf(m, type);
  bool isPlain = isInteger(m, type) || isBool(m, type) || (isFloat(m, type) && m[scalar].literalCount() == 1);
  if (!isPlain || componentCount(m, operandType) != count) return {};

  Scalars scalars{.width = bitWidth(m, operandType), .resultWidth = bitWidth(m, type)};
  std::array<Id, kMaxComponents> parts;
  for (uint32_t component = 0; component < count; ++component) {
    for (size_t i = 0; i < operands.size(); ++i) {
      std::optional<uint64_t> bits = ordinaryComponent(m, operands[i], component);
      if (!bits) return {};
      scalars.bits[i] = *bits;
    }
    std::optional<uint64_t> result = fold(scalars);
    if (!result) return {};
    parts[component] = constantFromBits(m, scalar, *result);
  }
  return count == 1 ? parts[0] : compositeConstant(m, type, {parts.data(), count});
}

Id simplify(Module& m, Id id) {
  const Inst& inst = m[id];
  if (traits(inst.op).fold) {
    if (Id constant = foldConstants(m, inst.op, inst.type, inst.operands())) return constant;
  }
  if (inst.op == Op::AccessChain) {
    joinChains(m, id);
    return {};
  }
  // No other value carries this one's promise.
  if (inst.has(Flag::NonUniform))
    return inst.op == Op::CopyObject && isConstant(m, inst.operand(0)) ? inst.operand(0) : Id{};

  switch (inst.op) {
    case Op::CopyObject: return inst.operand(0);
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle: return simplifyComposite(m, id);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return makeIndexLiteral(m, id);
    case Op::Select: return simplifySelect(m, inst);
    case Op::Image: {
      const Inst& combined = m[inst.operand(0)];
      return combined.op == Op::SampledImage && m.typeOf(combined.operand(0)) == inst.type ? combined.operand(0) : Id{};
    }
    case Op::Bitcast: return m.typeOf(inst.operand(0)) == inst.type ? inst.operand(0) : undoInverse(m, inst);
    case Op::LogicalNot:
    case Op::Not:
    case Op::SNegate:
    case Op::FNegate:
    case Op::Transpose: return undoInverse(m, inst);
    case Op::IAdd:
    case Op::ISub:
    case Op::FSub:  // but not FAdd: -0 + 0 is +0
    case Op::BitwiseOr:
    case Op::BitwiseXor:
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return withoutIdentity(m, inst, 0);
    case Op::FMul:
    case Op::FDiv:
    case Op::VectorTimesScalar:
    case Op::UDiv:
    case Op::SDiv: return withoutIdentity(m, inst, 1);
    case Op::IMul:
    case Op::LogicalAnd: return identityOrAbsorbed(m, inst, 1, 0);
    case Op::LogicalOr: return identityOrAbsorbed(m, inst, 0, 1);
    case Op::BitwiseAnd: return identityOrAbsorbed(m, inst, -1, 0);
    default: return {};
  }
}

}  // namespace sheen
