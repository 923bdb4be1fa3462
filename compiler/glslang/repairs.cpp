// From HLSL, glslang writes SPIR-V that it expects spirv-opt to make legal, and some that nothing could. What can be
// mended is. What cannot is replaced by a read of a "flawed" global, so that it costs nothing if it turns out to be
// dead; the shader is refused if any such global is still in use at the end.
#include "compiler/glslang/repairs.h"

#include "compiler/glslang/hlsl_interface.h"
#include "compiler/glslang/hlsl_meaning.h"
#include "compiler/glslang/hlsl_rewrite.h"
#include "compiler/read/read_spirv.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/loop_indexing.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/opt/passes.h"
#include "ir/semantics.h"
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
    resolveMarks(m);
    for (Id global : m.globals) inspectGlobal(global);
    rewriteModule(m, [&](Builder& b, Id id) { return mendTypes(b, id); });
    // In place of the swizzle stands an integer, which a float matrix's user cannot take. An integer matrix's might.
    if (skippedSwizzle && hasIrregularMatrix()) fail("glslang cannot translate a matrix swizzle here; {}", kDxcAdvice);
    verifyFunctions(m);
    restoreMeaning(m);
    legalise(m, afterPass_);
    if (needsKnownValues_ || std::any_of(flaws_.begin(), flaws_.end(), InUse{findUsedGlobals(m)})) {
      optimise(m, {.inlinesAll = true}, afterPass_);
      rewriteModule(m, [&](Builder& b, Id id) { return useKnownValues(b, id); });
      removeDeadCode(m);
    }
    settleFlaws();
  }

 private:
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

  // glslang makes a varying of a system value that it does not know.
  void inspectVarying(Id global) {
    constexpr std::array<std::string_view, 5> kUnknown = {"SV_BARYCENTRICS", "SV_INNERCOVERAGE", "SV_SHADINGRATE",
                                                          "SV_STARTINSTANCELOCATION", "SV_STARTVERTEXLOCATION"};
    std::string_view semantic = splitSemantic(semanticOf(m, global)).name;
    if (contains(kUnknown, semantic)) flaws_.push_back({global, semantic});
    if (isArrayedOverVertices(m, global) && m.nameOf(global).ends_with(']')) mendVertexCount(global);
    if (semantic == "SV_VIEWID") {
      makeBuiltIn(global, spv::BuiltIn::ViewIndex);
      m.header.capabilities.push_back(spv::Capability::MultiView);
    }
    if (semantic == "SV_COVERAGE" && storageAt(m, global) == StorageClass::Output) makeSampleMask(global);
  }

  // An element of a vertex's array is given that array's length, not the number of vertices.
  void mendVertexCount(Id element) {
    for (Id other : m.globals) {
      if (m[other].op != Op::Variable || storageAt(m, other) != storageAt(m, element) ||
          !isArrayedOverVertices(m, other) || m.nameOf(other).ends_with(']'))
        continue;
      m[element].type = pointerType(m, storageAt(m, element),
                                    withElement(m, storedType(m, other), partType(m, storedType(m, element))));
      return;
    }
    flaws_.push_back({element, "a vertex of a patch or primitive that has only arrays"});
  }

  void makeBuiltIn(Id varying, spv::BuiltIn builtIn) {
    removeDecoration(m, varying, Decoration::Location);
    decorate(m, varying, Decoration::BuiltIn, uint32_t(builtIn));
  }

  void makeSampleMask(Id output) {
    m[output].type = pointerType(m, StorageClass::Output, arrayType(m, storedType(m, output), 1));
    makeBuiltIn(output, spv::BuiltIn::SampleMask);
    forEachInstruction(m, [&](Id id) {
      if (m[id].op == Op::Store && m[id].operand(0) == output)
        m[id].operands()[0] = Builder(m).before(id).partAddress(output, 0);
    });
  }

  void inspectGlobal(Id global) {
    if (m[global].op != Op::Variable) return;
    removeDecoration(m, global, Decoration::CounterBuffer);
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
      if (!builtIn) inspectVarying(global);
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
      failAt(m, user, "glslang cannot translate {}; {}", what, kDxcAdvice);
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

Module readGlslOutput(Words words) {
  Module m = readSpirv(words);
  dropRedundantLocations(m);
  return m;
}

Module readHlslOutput(Words words, const SourceOptions& options, bool skippedSwizzle, const PassObserver& afterPass) {
  Module m = readUnverifiedSpirv(words);
  // Semantics stay in the module, but a Vulkan device need not have this to run it.
  std::erase(m.header.extensions, m.strings.intern("SPV_GOOGLE_hlsl_functionality1"));
  dropRedundantLocations(m);
  HlslRepairs(m, afterPass).run(skippedSwizzle);
  bindRegisters(m, options.separatesRegisterClasses);
  locateVaryings(m);
  return m;
}

}  // namespace sheen
