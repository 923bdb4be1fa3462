// From HLSL, glslang writes SPIR-V that it expects spirv-opt to make legal, and some that nothing could. What can be
// mended is. What cannot is replaced by a read of a "flawed" global, so that it costs nothing if it turns out to be
// dead; the shader is refused if any such global is still in use at the end.
#include "compiler/glslang/repairs.h"

#include "compiler/read/read_spirv.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/loop_indexing.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/opt/passes.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::ImageOperands;
using spv::StorageClass;

// Automatic locations go to a block even where its members have their own.
void dropRedundantLocations(Module& m) {
  for (Id global : m.globals) {
    Id type = m[global].op == Op::Variable ? innermostElement(m, storedType(m, global)) : Id{};
    if (isStruct(m, type) && partCount(m, type) > 0 && hasDecoration(m, members(m, type)[0], Decoration::Location)) {
      removeDecoration(m, global, Decoration::Location);
    }
  }
}

// The reader makes these of matrices that SPIR-V does not have.
bool hasArrayWithoutStride(const Module& m, Id type) {
  if (isArray(m, type)) return arrayStride(m, type) == 0 || hasArrayWithoutStride(m, partType(m, type));
  Ids all = isStruct(m, type) ? members(m, type) : Ids();
  return std::any_of(all.begin(), all.end(), [&](Id member) { return hasArrayWithoutStride(m, m.typeOf(member)); });
}

class HlslRepairs {
 public:
  HlslRepairs(Module& module, const PassObserver& afterPass) : m(module), afterPass_(afterPass) {}

  void run(bool skippedSwizzle) {
    orderFunctions(m);
    for (Id global : m.globals) inspectGlobal(global);
    rewriteModule(m, [&](Builder& b, Id id) { return mendTypes(b, id); });
    // In place of the swizzle stands an integer, which a float matrix's user cannot take. An integer matrix's might.
    if (skippedSwizzle && hasIrregularMatrix()) fail("glslang cannot translate a matrix swizzle here; {}", kAdvice);
    verifyFunctions(m);
    rewriteModule(m, [&](Builder& b, Id id) { return restoreMeaning(b, id); });
    legalise(m, afterPass_);
    if (needsKnownValues_ || std::any_of(flaws_.begin(), flaws_.end(), InUse{findUsedGlobals(m)})) {
      optimise(m, {.inlinesAll = true}, afterPass_);
      rewriteModule(m, [&](Builder& b, Id id) { return useKnownValues(b, id); });
      removeDeadCode(m);
    }
    settleFlaws();
  }

 private:
  static constexpr const char* kAdvice = "SPIR-V from dxc is accepted instead";

  struct Flaw {
    Id global;
    std::string_view what;
  };

  struct InUse {
    IdMap<bool> used;
    bool operator()(const Flaw& flaw) const { return used.get(flaw.global); }
  };

  bool hasIrregularMatrix() const {
    bool found = false;
    forEachInstruction(m, [&](Id id) {
      Id type = isPointer(m, m.typeOf(id)) ? storedType(m, id) : m.typeOf(id);
      found |= isArray(m, type) && isVector(m, partType(m, type)) && !isFloat(m, partType(m, type));
    });
    return found;
  }

  void inspectGlobal(Id global) {
    if (m[global].op != Op::Variable) return;
    StorageClass storage = storageAt(m, global);
    Id type = innermostElement(m, storedType(m, global));
    if (storage == StorageClass::Input || storage == StorageClass::Output) {
      // An empty struct is left out of the interface, but is still copied.
      if (isStruct(m, type) && partCount(m, type) == 0) {
        m[global].type = pointerType(m, StorageClass::Private, storedType(m, global));
        m[global].decorations = {};
      }
      std::optional<spv::BuiltIn> builtIn = builtInOf(m, global);
      if ((builtIn == spv::BuiltIn::FragCoord && type != storedType(m, global)) ||
          (builtIn == spv::BuiltIn::PointSize && !isFloat(m, type))) {
        flaws_.push_back({global, "a system value of this type"});
      }
    } else if (hasDecoration(m, type, Decoration::Block)) {
      // The hidden counter of a structured buffer that is passed to a function has no offset.
      bool lacksOffset = partCount(m, type) == 1 && !hasDecoration(m, members(m, type)[0], Decoration::Offset);
      if (lacksOffset) decorate(m, members(m, type)[0], Decoration::Offset, 0);
      if (hasArrayWithoutStride(m, type))
        flaws_.push_back({global, "a buffer that holds a matrix of integers, or of one row or column"});
    }
  }

  Id flawed(Builder& b, Id type, std::string_view what) {
    flaws_.push_back({newGlobal(m, StorageClass::Input, type, {}), what});
    return b.load(flaws_.back().global);
  }

  Id mendTypes(Builder& b, Id id) {
    Inst& inst = m[id];
    bool interpolates = inst.op >= Op::InterpolateAtCentroid && inst.op <= Op::InterpolateAtOffset;
    if (interpolates && !isPointer(m, m.typeOf(inst.operand(0)))) {
      // It is given a copy of the input. An ExtInst holds that until the optimiser has traced it.
      needsKnownValues_ = true;
      if (!pendingSet_) pendingSet_ = m.create(Op::ExtInstImport);
      std::vector<Id> operands{pendingSet_};
      operands.insert(operands.end(), inst.operands().begin(), inst.operands().end());
      m.reshape(id, Op::ExtInst, operands, {uint32_t(inst.op)});
      return {};
    }
    if (isImageAccess(inst.op) && hasFittingTypes(m, id)) {
      ImageAccess access = imageAccess(m, inst);
      if (access.reference && !isFloat(m, access.image.texel))
        return flawed(b, inst.type, "a comparison on a texture of integers");
    }
    if (hasFittingTypes(m, id) || isTerminator(inst.op)) {
      needsKnownValues_ |= bool(findOperandThatMustBeConstant(m, inst));
      return {};
    }
    if (inst.op == Op::Store && isPointer(m, m.typeOf(inst.operand(0)))) {
      // The integer members of a texture's struct are converted to float for no reason.
      Id type = storedType(m, inst.operand(0));
      const Inst& value = m[inst.operand(1)];
      bool isDetour =
          (value.op == Op::ConvertSToF || value.op == Op::ConvertUToF) && m.typeOf(value.operand(0)) == type;
      inst.operands()[1] = isDetour ? value.operand(0) : flawed(b, type, "this expression");
      return {};
    }
    bool isPureValue = !hasEffect(inst) && !isUnstorable(m, inst.type);
    return isPureValue ? flawed(b, inst.type, "this expression") : Id{};
  }

  // glslang gives these GLSL's meaning. In HLSL, `%` and fmod truncate, and a shift's count is masked.
  Id restoreMeaning(Builder& b, Id id) {
    Inst& inst = m[id];
    if (inst.op == Op::FMod || inst.op == Op::SMod)
      m.reshape(id, inst.op == Op::FMod ? Op::FRem : Op::SRem, inst.operands());
    if (inst.op == Op::ShiftLeftLogical || inst.op == Op::ShiftRightLogical || inst.op == Op::ShiftRightArithmetic) {
      Id& count = inst.operands()[1];
      count = b.apply(Op::BitwiseAnd, {count, constantFromBits(m, m.typeOf(count), bitWidth(m, inst.type) - 1)});
    }
    return {};
  }

  Id interpolate(Builder& b, const Inst& pending, Id value) {
    const Inst& source = m[value];
    if (source.op == Op::Load && storageAt(m, source.operand(0)) == StorageClass::Input) {
      std::vector<Id> operands = Ids(pending.operands().subspan(1)).copy();
      operands[0] = source.operand(0);
      return b.emit(Op(pending.literal(0)), source.type, operands);
    }
    bool isSwizzle = (source.op == Op::CompositeExtract && isVector(m, m.typeOf(source.operand(0)))) ||
                     (source.op == Op::VectorShuffle && source.operand(0) == source.operand(1));
    if (!isSwizzle) return flawed(b, source.type, "an attribute evaluation of anything but an input");
    std::vector<uint32_t> components = source.literals().copy();
    for (uint32_t& component : components) component %= componentCount(m, m.typeOf(source.operand(0)));
    return b.swizzle(interpolate(b, pending, source.operand(0)), components);
  }

  Id useKnownValues(Builder& b, Id id) {
    Inst& inst = m[id];
    if (inst.op == Op::ExtInst && inst.operand(0) == pendingSet_) return interpolate(b, inst, inst.operand(1));
    if (!isImageAccess(inst.op)) return {};
    ImageAccess access = imageAccess(m, inst);
    if (access.offset && !m[access.offset].parent)
      inst.literals()[0] = (inst.literal(0) & ~ImageOperands::Offset) | ImageOperands::ConstOffset;
    if (!findOperandThatMustBeConstant(m, inst)) return {};
    return flawed(b, inst.type, "a texture offset that is not constant");
  }

  void settleFlaws() {
    IdMap<bool> used = findUsedGlobals(m);
    IdMap<bool> isFlawed;
    for (auto [global, what] : flaws_) {
      isFlawed[global] = true;
      if (!used[global]) continue;
      Id user;
      forEachInstruction(
          m, [&, global = global](Id id) { user = !user && contains(m[id].operands(), global) ? id : user; });
      failAt(m, user, "glslang cannot translate {}; {}", what, kAdvice);
    }
    // Every RWStructuredBuffer comes with a counter, on a binding that is not its own unless it is used.
    removeGlobals(
        m, [&](Id global) { return isFlawed[global] || (!used[global] && m.nameOf(global).ends_with("@count")); });
  }

  Module& m;
  const PassObserver& afterPass_;
  std::vector<Flaw> flaws_;
  Id pendingSet_;
  bool needsKnownValues_ = false;
};

}  // namespace

Module readGlslangOutput(Words words, SourceLanguage language, bool skippedSwizzle, const PassObserver& afterPass) {
  Module m = language == SourceLanguage::Hlsl ? readUnverifiedSpirv(words) : readSpirv(words);
  dropRedundantLocations(m);
  if (language == SourceLanguage::Hlsl) HlslRepairs(m, afterPass).run(skippedSwizzle);
  return m;
}

}  // namespace sheen
