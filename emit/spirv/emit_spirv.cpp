#include "emit/spirv/emit_spirv.h"

#include "emit/lower/composites.h"
#include "emit/spirv/module_writer.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/opt/passes.h"
#include "restructure/exits.h"

namespace sheen {
namespace {

using spv::Decoration;

// An OpSampledImage must be in the block of each of its users.
void rebuildSampledImages(Module& m) {
  if (!m.mayHave(Op::SampledImage)) return;
  forEachInstruction(m, [&](Id id) {
    for (Id& operand : m[id].operands()) {
      if (m[operand].op != Op::SampledImage || m[operand].parent == m[id].parent) continue;
      operand = m.duplicate(operand);
      m.insertBefore(id, operand);
    }
  });
}

// Variables and parameters that hold physical pointers must say whether those alias.
void declareAliasing(Module& m) {
  if (m.header.addressing != spv::AddressingModel::PhysicalStorageBuffer64) return;
  auto declare = [&](Id id) {
    Id type = innermostElement(m, m.typeOf(id));
    if (isPhysicalPointer(m, type) && !hasDecoration(m, id, Decoration::Restrict)) decorate(m, id, Decoration::Aliased);
    bool holdsPointer = isPointer(m, type) && isPhysicalPointer(m, innermostElement(m, pointee(m, type)));
    if (holdsPointer && !hasDecoration(m, id, Decoration::RestrictPointer)) decorate(m, id, Decoration::AliasedPointer);
  };
  for (Id function : m.functions) {
    for (Id parameter : functionParameters(m, function)) declare(parameter);
  }
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::Variable) declare(id);
  });
}

// The newer forms of instructions that every version has.
Id lowerToVersion(Builder& b, Id id, uint32_t version) {
  Module& m = b.m;
  Inst& inst = m[id];
  bool isOld = version < spv::version(1, 4);
  switch (inst.op) {
    case Op::CopyLogical: return isOld ? copyByParts(b, inst.type, inst.operand(0)) : Id{};
    case Op::Select:
      if (!isOld || (!isVector(m, inst.type) && partCount(m, inst.type) == 0)) return {};
      if (!isVector(m, inst.type)) return selectByParts(b, id);
      if (!isVector(m, m.typeOf(inst.operand(0))))
        inst.operands()[0] = b.splat(inst.operand(0), componentCount(m, inst.type));
      return {};
    case Op::Loop:
      if (isOld)
        m.reshape(id, Op::Loop, inst.operands(),
                  {inst.literal(0) & (spv::LoopControl::Unroll | spv::LoopControl::DontUnroll)});
      return {};
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformQuadBroadcast:
      if (version >= spv::version(1, 5) || !m[inst.operand(2)].parent) return {};
      failAt(m, id, "a subgroup broadcast from a lane that is not constant needs SPIR-V 1.5");
    default:
      if (isImageAccess(inst.op) && inst.literalCount() > 0) {
        using spv::ImageOperands;  // these only repeat the texel's type, or are hints
        inst.literals()[0] &=
            ~(ImageOperands::Nontemporal | (isOld ? ImageOperands::SignExtend | ImageOperands::ZeroExtend : 0));
      }
      return {};
  }
}

}  // namespace

std::vector<uint32_t> emitSpirv(Module& m, uint32_t version, bool optimise, CodeObserver* observer) {
  // The optimiser makes Selects in their newest form.
  bool mayBeTooNew = version < m.header.spirvVersion || (version < spv::version(1, 4) && m.mayHave(Op::Select));
  if (mayBeTooNew) rewriteModule(m, [&](Builder& b, Id id) { return lowerToVersion(b, id, version); });
  lowerContinueParts(m, ExitStyle::Spirv);
  if (lowerExits(m, ExitStyle::Spirv) && optimise) {
    promoteVariables(m);
    removeDeadCode(m);
  }
  rebuildSampledImages(m);
  declareAliasing(m);
  return spirv::writeModule(m, version, observer);
}

}  // namespace sheen
