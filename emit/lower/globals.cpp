#include "emit/lower/globals.h"

#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"
#include "ir/builder.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"

namespace sheen {
namespace {

// Follows a handle or address back to the chain that picks its resource.
void markIndexOf(Builder& b, Id value) {
  Module& m = b.m;
  Inst& inst = m[value];
  bool isOnTheWay = inst.op == Op::AccessChain || inst.op == Op::ImageTexelPointer || holdsHandle(m, inst.type);
  if (!inst.parent || inst.operandCount() == 0 || !isOnTheWay) return;
  Id base = inst.operand(0);
  if (inst.op == Op::SampledImage) markIndexOf(b, inst.operand(1));
  if (inst.op != Op::AccessChain || !isGlobalVariable(m, base)) return markIndexOf(b, base);

  spv::StorageClass storage = storageAt(m, base);
  bool isResource = storage == spv::StorageClass::UniformConstant || storage == spv::StorageClass::Uniform ||
                    storage == spv::StorageClass::StorageBuffer;
  Id& index = inst.operands()[1];
  if (!isResource || !isArray(m, storedType(m, base)) || !m[index].parent || m[index].op == Op::NonUniformIndex) return;
  index = b.before(value).emit(Op::NonUniformIndex, m.typeOf(index), {index});
  inst.flags.add(Flag::NonUniform);
}

// A table can be indexed only in memory, so front ends copy it to a variable first. Text can index the constant.
void readTablesInPlace(Module& m, Ids stores) {
  IdMap<uint32_t> otherUses(m.idBound());
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::Load || m[id].op == Op::AccessChain) return;
    for (Id operand : m[id].operands()) ++otherUses[rootOf(m, operand)];
  });
  for (Id store : stores) {
    Id variable = m[store].operand(0);
    Id table = m[store].operand(1);
    if (otherUses[variable] != 1) continue;
    if (!m[table].name && !m.nameOf(variable).starts_with("indexable")) m[table].name = m[variable].name;
    m.reshape(variable, Op::Intrinsic, {table}, {m.strings.intern("$0").index, uint32_t(Op::CopyObject)});
    m.unlink(store);
  }
}

}  // namespace

void storeOutputInitialisers(Module& m) {
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable || m[global].operandCount() == 0 ||
        storageAt(m, global) != spv::StorageClass::Output)
      continue;
    Builder(m).atStart(m.first(entryFunction(m, m.entryPoints[0]))).store(global, m[global].operand(0));
    m.setOperands(global, {});
  }
}

void splitBuiltInBlocks(Module& m) {
  splitStageStructs(m, [&](Id variable) {
    return builtInOf(m, members(m, innermostElement(m, storedType(m, variable)))[0]).has_value();
  });
}

Id builtInInput(Module& m, spv::BuiltIn builtIn, Id type) {
  for (Id global : m.globals) {
    if (builtInOf(m, global) == builtIn && storageAt(m, global) == spv::StorageClass::Input) return global;
  }
  Id variable = newGlobal(m, spv::StorageClass::Input, type, {});
  decorate(m, variable, spv::Decoration::BuiltIn, uint32_t(builtIn));
  return variable;
}

void nameConstantAggregates(Module& m) {
  if (!mayHaveOne(m, Op::ConstantComposite, [&](Id constant) { return isAggregate(m, m.typeOf(constant)); })) return;
  IdMap<bool> isListed;
  std::vector<Id> stores;
  forEachInstruction(m, [&](Id id) {
    for (Id operand : m[id].operands()) {
      const Inst& constant = m[operand];
      if (constant.op != Op::ConstantComposite || !isAggregate(m, constant.type)) continue;
      if (!std::exchange(isListed[operand], true)) m.globals.push_back(operand);
      if (m[id].op == Op::Store && isLocalVariable(m, m[id].operand(0))) stores.push_back(id);
    }
  });
  if (!stores.empty()) readTablesInPlace(m, stores);
}

void markNonUniformIndices(Module& m) {
  if (!contains(m.header.capabilities, spv::Capability::ShaderNonUniform)) return;
  Builder b(m);
  forEachInstruction(m, [&](Id id) {
    Inst& inst = m[id];
    bool buildsHandle = inst.op == Op::AccessChain || holdsHandle(m, inst.type);
    for (Id operand : inst.operands()) {
      if (buildsHandle && m[operand].has(Flag::NonUniform)) inst.flags.add(Flag::NonUniform);
    }
    if (inst.has(Flag::NonUniform) && inst.operandCount() > 0) markIndexOf(b, buildsHandle ? id : inst.operand(0));
  });
}

}  // namespace sheen
