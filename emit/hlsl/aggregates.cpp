#include "emit/hlsl/aggregates.h"

#include "ir/analysis/presence.h"

namespace sheen::hlsl {

void constructInVariables(Module& m) {
  auto isConstruct = [&](Id id) { return m[id].op == Op::CompositeConstruct && isAggregate(m, m.typeOf(id)); };
  if (!mayHaveOne(m, Op::CompositeConstruct, isConstruct)) return;
  std::vector<Id> all;
  std::vector<Id> pending;
  forEachInstruction(m, [&](Id id) {
    if (isConstruct(id)) all.push_back(id);
  });
  forEachInstruction(m, [&](Id id) {
    if (isConstruct(id)) return;
    for (Id operand : m[id].operands()) {
      if (isConstruct(operand) && m[operand].parent) pending.push_back(operand);
    }
  });
  Builder b(m);
  while (!pending.empty()) {
    Id id = popBack(pending);
    if (!isConstruct(id)) continue;
    Id variable = b.before(id).variable(m.typeOf(id), m[id].name);
    for (uint32_t i = 0; Id part : m[id].operands()) {
      b.store(b.partAddress(variable, i++), part);
      if (m[part].parent) pending.push_back(part);
    }
    m.reshape(id, Op::Load, {variable});
  }
  for (Id id : all) {
    if (isConstruct(id)) m.unlink(id);
  }
}

bool isShortArray(const Module& m, Id type) {
  constexpr uint64_t kLongest = 64;
  uint64_t count = 1;
  for (; isArray(m, type) && count <= kLongest; type = partType(m, type)) count *= partCount(m, type);
  return count > 0 && count <= kLongest;
}

void nameZeroArrays(Module& m) {
  auto isOfArray = [&](Id value) { return isArray(m, m.typeOf(value)); };
  auto isLong = [&](Id type) { return !isShortArray(m, type); };
  auto pointsToLongLocal = [&](Id type) {
    return storageOf(m, type) == spv::StorageClass::Function && isLong(pointee(m, type));
  };
  if (!mayHaveOne(m, Op::ConstantNull, isOfArray) && !mayHaveOne(m, Op::Undef, isOfArray) &&
      (!m.mayHave(Op::TypeArray) || !mayHaveOne(m, Op::TypePointer, pointsToLongLocal)))
    return;
  std::vector<Id> longArrays;
  IdMap<bool> isStoredWhole;
  IdMap<bool> isListed;
  auto list = [&](Id zero) {
    if (isOfArray(zero) && !std::exchange(isListed[zero], true)) m.globals.push_back(zero);
  };
  forEachInstruction(m, [&](Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Variable && isLong(pointee(m, inst.type))) longArrays.push_back(id);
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
