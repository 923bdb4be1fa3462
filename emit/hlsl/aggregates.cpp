#include "emit/hlsl/aggregates.h"

#include "ir/simplify.h"

namespace sheen::hlsl {

Id constructInVariable(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (!isAggregate(m, inst.type) || inst.has(Flag::Specialised)) return {};
  if (Id simpler = simplifyComposite(m, id)) return simpler;
  Id variable = b.variable(inst.type, inst.name);
  for (uint32_t i = 0; i < inst.operandCount(); ++i) b.store(b.partAddress(variable, i), inst.operand(i));
  return b.load(variable);
}

void nameZeroArrays(Module& m) {
  if (!m.mayHave(Op::TypeArray) || !m.mayHaveAny({Op::ConstantNull, Op::Undef})) return;
  IdMap<bool> isListed;
  forEachInstruction(m, [&](Id id) {
    for (Id operand : m[id].operands()) {
      const Inst& zero = m[operand];
      bool isZero = zero.op == Op::ConstantNull || zero.op == Op::Undef;
      if (isZero && isArray(m, zero.type) && !std::exchange(isListed[operand], true)) m.globals.push_back(operand);
    }
  });
}

}  // namespace sheen::hlsl
