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

bool isShortArray(const Module& m, Id type) {
  constexpr uint64_t kLongest = 64;
  uint64_t count = 1;
  for (; isArray(m, type) && count <= kLongest; type = partType(m, type)) count *= partCount(m, type);
  return count > 0 && count <= kLongest;
}

void nameZeroArrays(Module& m) {
  if (!m.mayHave(Op::TypeArray)) return;
  std::vector<Id> longArrays;
  IdMap<bool> isStoredWhole;
  IdMap<bool> isListed;
  auto list = [&](Id zero) {
    if (isArray(m, m.typeOf(zero)) && !std::exchange(isListed[zero], true)) m.globals.push_back(zero);
  };
  forEachInstruction(m, [&](Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Variable && !isShortArray(m, pointee(m, inst.type))) longArrays.push_back(id);
    if (inst.op == Op::Store && !longArrays.empty()) isStoredWhole[inst.operand(0)] = true;
    for (Id operand : inst.operands()) {
      if (m[operand].op == Op::ConstantNull || m[operand].op == Op::Undef) list(operand);
    }
  });
  for (Id variable : longArrays) {
    if (isStoredWhole.get(variable) || holdsHandle(m, storedType(m, variable))) continue;
    Id start = undefinedValue(m, storedType(m, variable));
    m[start].name = m.strings.intern("zeros");
    Builder(m).after(variable).store(variable, start);
    list(start);
  }
}

}  // namespace sheen::hlsl
