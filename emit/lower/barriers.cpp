#include "emit/lower/barriers.h"

#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/error.h"

namespace sheen {
namespace {

using spv::MemorySemantics;

uint32_t constantOperand(const Module& m, Id id, size_t index) {
  std::optional<uint64_t> bits = uniformBits(m, m[id].operand(index));
  if (!bits) failAt(m, id, "a scope or memory semantics that is not a plain constant cannot be written as text");
  return uint32_t(*bits);
}

uint32_t semanticsOfStorage(spv::StorageClass storage) {
  if (storage == spv::StorageClass::Workgroup) return MemorySemantics::WorkgroupMemory;
  return storage == spv::StorageClass::Image ? MemorySemantics::ImageMemory : MemorySemantics::UniformMemory;
}

}  // namespace

Barrier decodeBarrier(const Module& m, Id id) {
  size_t first = m[id].op == Op::ControlBarrier ? 1 : 0;
  uint32_t semantics = constantOperand(m, id, first + 1);
  return {first == 1 ? spv::Scope(constantOperand(m, id, 0)) : spv::Scope::Invocation,
          spv::Scope(constantOperand(m, id, first)), (semantics & MemorySemantics::UniformMemory) != 0,
          (semantics & MemorySemantics::ImageMemory) != 0, (semantics & MemorySemantics::WorkgroupMemory) != 0};
}

Id fenceAtomic(Builder& b, Id id) {
  Module& m = b.m;
  constexpr uint32_t kBoth = MemorySemantics::AcquireRelease | MemorySemantics::SequentiallyConsistent;
  uint32_t semantics = constantOperand(m, id, 2);
  bool releases = (semantics & (MemorySemantics::Release | kBoth)) != 0;
  bool acquires = (semantics & (MemorySemantics::Acquire | kBoth)) != 0;
  if (!releases && !acquires) return {};

  Id fence[] = {m[id].operand(1), uintConstant(m, semantics | semanticsOfStorage(storageAt(m, m[id].operand(0))))};
  if (releases) b.emit(Op::MemoryBarrier, {}, fence);
  if (acquires) Builder(m).after(id).emit(Op::MemoryBarrier, {}, fence);
  m[id].operands()[2] = uintConstant(m, 0);
  return {};
}

void moveCoherenceToVariables(Module& m) {
  if (m.header.memoryModel != spv::MemoryModel::Vulkan) return;
  forEachInstruction(m, [&](Id id) {
    const Inst& inst = m[id];
    bool isTexel = inst.op == Op::ImageRead || inst.op == Op::ImageWrite;
    if (inst.literalCount() == 0 || (!isTexel && inst.op != Op::Load && inst.op != Op::Store)) return;
    bool isCoherent =
        (inst.literal(0) & (isTexel ? spv::ImageOperands::NonPrivateTexel : spv::MemoryAccess::NonPrivatePointer)) != 0;
    bool isVolatile =
        (inst.literal(0) & (isTexel ? spv::ImageOperands::VolatileTexel : spv::MemoryAccess::Volatile)) != 0;
    Id root = rootOf(m, isTexel && m[inst.operand(0)].op == Op::Load ? m[inst.operand(0)].operand(0) : inst.operand(0));
    if (!isCoherent && !isVolatile) return;
    if (!isGlobalVariable(m, root))
      failAt(m, id, "a coherent or volatile access through a pointer cannot be written as text");
    if (storageAt(m, root) == spv::StorageClass::Workgroup || storageAt(m, root) == spv::StorageClass::Input) return;
    decorate(m, root, isVolatile ? spv::Decoration::Volatile : spv::Decoration::Coherent);
  });
}

}  // namespace sheen
