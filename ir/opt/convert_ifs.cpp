// An If whose arms are a little harmless arithmetic runs both, and picks each result with a Select.
#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/edit/blocks.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t kCheapArms = 4;  // instructions, both arms together
constexpr uint32_t kFlattenedArms = 32;

// Buffers are left out: a descriptor need not be valid on a path that does not read it.
bool isAlwaysThere(const Module& m, Id address) {
  using enum spv::StorageClass;
  spv::StorageClass storage = storageAt(m, address);
  bool isOwn = storage == Function || storage == Private;
  if (!isOwn && storage != Input && storage != PushConstant) return false;
  for (; m[address].op == Op::AccessChain; address = m[address].operand(0)) {
    if (!hasKnownIndices(m, m[address])) return false;
  }
  return isOwn || isReadOnly(m, address);
}

bool isHarmless(const Module& m, Id id) {
  const Inst& inst = m[id];
  switch (inst.op) {
    case Op::AccessChain: return isAlwaysThere(m, id);
    case Op::Load: return !inst.has(Flag::Volatile) && isAlwaysThere(m, inst.operand(0));
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::Select:
    case Op::Dot:
    case Op::Any:
    case Op::All: return true;
    // Slow, or undefined for some of the operands that the condition may be there to rule out.
    case Op::UDiv:
    case Op::SDiv:
    case Op::UMod:
    case Op::SRem:
    case Op::SMod:
    case Op::ConvertFToS:
    case Op::ConvertFToU:
    case Op::Sqrt: return false;
    default: return traits(inst.op).fold && !traits(inst.op).isApproximate;
  }
}

// Whether the block holds no more than `room` harmless instructions before its terminator. They are taken off `room`.
bool fits(const Module& m, Id block, uint32_t& room) {
  for (Id id : m.children(block)) {
    if (isDebugRecord(m[id].op) || !m[id].next) continue;
    if (room-- == 0 || !isHarmless(m, id)) return false;
  }
  return true;
}

bool isWorthConverting(const Module& m, const Inst& branch) {
  uint32_t control = branch.literal(0);
  uint32_t room = (control & spv::SelectionControl::Flatten) != 0 ? kFlattenedArms : kCheapArms;
  if ((control & spv::SelectionControl::DontFlatten) != 0) return false;
  for (Id arm : successorsOf(branch)) {
    const Inst& end = m[terminatorOf(m, arm)];
    if (end.op != Op::Branch || targetOf(end) != mergeOf(branch) || !fits(m, arm, room)) return false;
  }
  return std::ranges::all_of(parametersOf(m, mergeOf(branch)), [&](Id parameter) {
    return isScalar(m, m.typeOf(parameter)) || isVector(m, m.typeOf(parameter));
  });
}

void convert(Module& m, Id id) {
  Inst& branch = m[id];
  Id merge = mergeOf(branch);
  Id ends[] = {terminatorOf(m, thenBlock(branch)), terminatorOf(m, elseBlock(branch))};
  for (Id arm : successorsOf(branch)) {
    for (Id moved : m.children(arm)) {
      m.resolveOperands(m[moved]);
      if (isDebugRecord(m[moved].op) || !m[moved].next) continue;
      // It no longer is the variable that it was named after: the Select is.
      if (contains(argumentsOf(m[terminatorOf(m, arm)]), moved)) m[moved].name = {};
      m.unlink(moved);
      m.insertBefore(id, moved);
    }
    m.unlink(arm);
  }
  Builder b(m);
  b.before(id);
  for (size_t i = 0; Id parameter : parametersOf(m, merge)) {
    m.replace(parameter,
              b.select(m.resolve(branch.operand(0)), argumentsOf(m[ends[0]])[i], argumentsOf(m[ends[1]])[i]));
    ++i;
  }
  setParameters(m, merge, {});
  m.reshape(id, Op::Branch, {merge});
  // Now, so that the If around this one finds its arm to be one block.
  uint32_t room = kFlattenedArms;
  if (fits(m, merge, room)) absorbBlock(m, branch.parent, merge);
}

}  // namespace

void convertIfs(Module& m) {
  for (Id function : m.functions) {
    uint32_t revision = m.revision();
    for (Id block = m.last(function); block; block = m.previous(block)) {
      Id end = terminatorOf(m, block);
      if (m[end].op == Op::If && isWorthConverting(m, m[end])) convert(m, end);
    }
    if (m.revision() != revision) m.resolveFunction(function);
  }
}

}  // namespace sheen
