#include "ir/simplify.h"

#include "ir/constants.h"
#include "ir/fold.h"
#include "ir/types.h"

namespace sheen {
namespace {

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

Id simplify(Module& m, Id id) {
  const Inst& inst = m[id];
  if (inst.operandCount() == 0) return {};
  if (isConstant(m, inst.operand(0))) {
    if (Id constant = foldConstants(m, inst, inst.operands())) return constant;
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
    case Op::Image: {
      const Inst& combined = m[inst.operand(0)];
      return combined.op == Op::SampledImage && m.typeOf(combined.operand(0)) == inst.type ? combined.operand(0) : Id{};
    }
    default: return simplifyArithmetic(m, id);
  }
}

}  // namespace sheen
