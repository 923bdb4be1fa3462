#include "ir/analysis/aliasing.h"

#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/decorations.h"

namespace sheen {
namespace {

using spv::StorageClass;

constexpr MemorySet kSharedMemory = 1;      // also stands for which invocations are running
constexpr MemorySet kInvocationMemory = 2;  // private globals, outputs, and whatever a parameter points to
constexpr uint32_t kLocalClasses = kMemoryClasses - 2;

bool hasMemoryOfItsOwn(const Module& m, Id variable) {
  switch (storageAt(m, variable)) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Output: return true;
    case StorageClass::Workgroup: return !hasDecoration(m, storedType(m, variable), spv::Decoration::Block);
    default: return appliesThroughout(m, variable, spv::Decoration::Restrict);
  }
}

}  // namespace

MemorySet MemoryClasses::at(Id address) {
  Id root = rootOf(m, address);
  if (isLocalVariable(m, root)) {
    uint8_t& memoryClass = classes_[root];
    if (memoryClass == 0) memoryClass = uint8_t(2 + nextClass_++ % kLocalClasses);
    return MemorySet{1} << memoryClass;
  }
  if (isReadOnly(m, address)) return 0;
  StorageClass storage = storageAt(m, address);
  bool isOwn = storage == StorageClass::Function || storage == StorageClass::Private || storage == StorageClass::Output;
  return isOwn ? kInvocationMemory : kSharedMemory;
}

MemorySet MemoryClasses::touchedBy(const Inst& inst) {
  if (inst.op == Op::Load || inst.op == Op::Store) return at(inst.operand(0));
  const OpTraits& row = traits(inst);
  if (row.effect == Effect::Terminates) return 0;
  if (row.effect == Effect::None) return row.convergence == Convergence::None ? 0 : kSharedMemory;
  MemorySet memory = kSharedMemory | kInvocationMemory;
  for (Id operand : inst.operands()) {
    if (isLogicalPointer(m, m.typeOf(operand))) memory |= at(operand);
  }
  return memory;
}

bool mayAlias(const Module& m, Id one, Id other) {
  Id root = rootOf(m, one);
  if (Id otherRoot = rootOf(m, other); otherRoot != root) {
    bool areVariables = m[root].op == Op::Variable && m[otherRoot].op == Op::Variable;
    return !areVariables || !(hasMemoryOfItsOwn(m, root) || hasMemoryOfItsOwn(m, otherRoot));
  }
  if (one == root || other == root || m[one].operand(0) != m[other].operand(0)) return true;
  // Two descriptors of one array may name the same buffer.
  bool picksBuffer = storageAt(m, root) == StorageClass::StorageBuffer && isArray(m, storedType(m, m[one].operand(0)));
  for (size_t i = 1; i < std::min(m[one].operandCount(), m[other].operandCount()); ++i) {
    Id a = m[one].operand(i);
    Id b = m[other].operand(i);
    if (a == b) continue;
    if (picksBuffer && i == 1) return true;
    if (m[a].op == Op::Constant && m[b].op == Op::Constant && constantBits(m, a) != constantBits(m, b)) return false;
  }
  return true;
}

}  // namespace sheen
