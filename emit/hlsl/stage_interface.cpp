#include "emit/hlsl/stage_interface.h"

#include "emit/hlsl/operations.h"
#include "emit/lower/expansions.h"
#include "emit/lower/stage_io.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/opt/passes.h"

namespace sheen::hlsl {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::ExecutionMode;
using spv::StorageClass;
using enum spv::BuiltIn;

constexpr uint32_t kMostLocations = 32;
constexpr uint32_t kMostTargets = 8;
constexpr uint32_t kMostDistances = 8;

struct SystemValue {
  BuiltIn builtIn;
  std::string_view name;
  std::string_view semantic;  // empty if the built-in is computed
  uint32_t model = 60;
};

constexpr SystemValue kSystemValues[] = {
    {Position, "position", "SV_Position"},
    {PointSize, "pointSize"},
    {ClipDistance, "clipDistance", "SV_ClipDistance"},
    {CullDistance, "cullDistance", "SV_CullDistance"},
    {VertexIndex, "vertexIndex", "SV_VertexID"},
    {InstanceIndex, "instanceIndex", "SV_InstanceID"},
    {BaseVertex, "baseVertex"},
    {BaseInstance, "baseInstance"},
    {DrawIndex, "drawIndex"},
    {PrimitiveId, "primitiveId", "SV_PrimitiveID"},
    {Layer, "layer", "SV_RenderTargetArrayIndex"},
    {ViewportIndex, "viewportIndex", "SV_ViewportArrayIndex"},
    {ViewIndex, "viewIndex", "SV_ViewID", 61},
    {FragCoord, "fragCoord", "SV_Position"},
    {FrontFacing, "frontFacing", "SV_IsFrontFace"},
    {SampleId, "sampleId", "SV_SampleIndex"},
    {SamplePosition, "samplePosition"},
    {SampleMask, "sampleMask", "SV_Coverage"},
    {FragDepth, "depth", "SV_Depth"},
    {HelperInvocation, "isHelper", "", 66},
    {FragStencilRefEXT, "stencilRef", "SV_StencilRef"},
    {FullyCoveredEXT, "fullyCovered", "SV_InnerCoverage"},
    {BaryCoordKHR, "barycentrics", "SV_Barycentrics", 61},
    {BaryCoordNoPerspKHR, "linearBarycentrics", "SV_Barycentrics", 61},
    {ShadingRateKHR, "shadingRate", "SV_ShadingRate", 64},
    {PrimitiveShadingRateKHR, "shadingRate", "SV_ShadingRate", 64},
    {NumWorkgroups, "workgroupCount"},
    {WorkgroupId, "workgroupId", "SV_GroupID"},
    {LocalInvocationId, "localId", "SV_GroupThreadID"},
    {GlobalInvocationId, "globalId", "SV_DispatchThreadID"},
    {LocalInvocationIndex, "localIndex", "SV_GroupIndex"},
    {SubgroupSize, "laneCount"},
    {SubgroupLocalInvocationId, "laneIndex"},
    {NumSubgroups, "waveCount"},
    {SubgroupId, "waveIndex"},
    {SubgroupEqMask, "laneMaskEq"},
    {SubgroupGeMask, "laneMaskGe"},
    {SubgroupGtMask, "laneMaskGt"},
    {SubgroupLeMask, "laneMaskLe"},
    {SubgroupLtMask, "laneMaskLt"},
};

class InterfaceBuilder {
 public:
  InterfaceBuilder(Module& module, Requirements& needs) : m(module), needs_(needs), entryPoint_(m.entryPoints[0]) {}

  StageInterface build() {
    StageIo io = flattenStageIo(m);
    dropUnusedBuiltIns(io);
    runsPerSample_ = std::any_of(io.inputs.begin(), io.inputs.end(), [&](Id input) { return shadesSamples(input); });
    // Stages link by register, so what the vertex stage does not give comes last.
    std::stable_partition(io.inputs.begin(), io.inputs.end(),
                          [&](Id input) { return builtInOf(m, input) != PrimitiveId; });
    for (Id input : io.inputs) builtInOf(m, input) ? addBuiltInInput(input) : addVarying(stage_.inputs, input);
    for (Id output : io.outputs) builtInOf(m, output) ? addBuiltInOutput(output) : addVarying(stage_.outputs, output);
    if (hasPrivates_) localisePrivateGlobals(m);
    if (!stage_.outputs.empty()) returnOutput();
    return std::move(stage_);
  }

 private:
  void dropUnusedBuiltIns(StageIo& io) {
    auto isOptional = [&](Id global) { return builtInOf(m, global).value_or(Position) != Position; };
    if (std::none_of(m.globals.begin(), m.globals.end(), isOptional)) return;
    IdMap<bool> used = findUsedGlobals(m);
    auto isUnused = [&](Id global) { return m[global].op == Op::Variable && isOptional(global) && !used.get(global); };
    std::erase_if(io.inputs, isUnused);
    std::erase_if(io.outputs, isUnused);
    removeGlobals(m, isUnused);
  }

  bool shadesSamples(Id input) const {
    std::optional<BuiltIn> builtIn = builtInOf(m, input);
    return builtIn == SampleId || builtIn == SamplePosition || hasDecoration(m, input, Decoration::Sample);
  }

  void addVarying(std::vector<Field>& fields, Id variable) {
    bool isFragment = stageOf(m, entryPoint_) == spv::ExecutionModel::Fragment;
    bool isInput = &fields == &stage_.inputs;
    uint32_t location = decorationValue(m, variable, Decoration::Location).value_or(0);
    Id type = innermostElement(m, storedType(m, variable));
    if (!m[variable].name) m[variable].name = m.strings.intern("location" + std::to_string(location));
    if (bitWidth(m, type) == 64) refuse(m, variable, "a 64-bit stage input or output");
    if (hasDecoration(m, variable, Decoration::PerVertexKHR)) needs_.needModel(61, variable, "a per-vertex input");
    if (isFragment && !isInput) {
      uint32_t index = decorationValue(m, variable, Decoration::Index).value_or(0);
      hasSecondSource_ |= index != 0;
      if (hasSecondSource_ && location != 0) refuse(m, variable, "dual-source blending beyond location 0");
      if (location >= kMostTargets) refuse(m, variable, "a colour output beyond location 7");
      return fields.push_back({variable, "SV_Target" + std::to_string(location + index)});
    }
    if (fields.size() == kMostLocations) refuse(m, variable, "a stage interface of over 32 locations");
    // Both stages must agree, since only what is interpolated alike is packed together.
    if (isFragment == isInput && !isFloat(m, type)) decorate(m, variable, Decoration::Flat);
    fields.push_back({variable, "TEXCOORD" + std::to_string(location)});
  }

  const SystemValue& describe(BuiltIn builtIn, Id culprit) {
    for (const SystemValue& known : kSystemValues) {
      if (known.builtIn != builtIn) continue;
      needs_.needModel(known.model, culprit, known.semantic.empty() ? "IsHelperLane()" : known.semantic);
      return known;
    }
    refuse(m, culprit, fmt::format("the built-in {}", spv::nameOf(builtIn)));
  }

  // The type that HLSL gives the system value.
  Id systemType(BuiltIn builtIn, Id declared) {
    Id type = innermostElement(m, declared);
    return isInteger(m, type) || builtIn == FullyCoveredEXT ? withScalar(m, type, uintType(m)) : type;
  }

  // A built-in can be its system value only if nothing needs converting.
  bool isDirect(const SystemValue& value, Id variable) {
    return !value.semantic.empty() && systemType(value.builtIn, storedType(m, variable)) == storedType(m, variable) &&
           !contains(std::array{VertexIndex, InstanceIndex, FragCoord}, value.builtIn);
  }

  Id addField(StorageClass storage, Id type, std::string_view name, std::string_view semantic) {
    std::vector<Field>& fields = storage == StorageClass::Input ? stage_.inputs : stage_.outputs;
    for (const Field& field : fields) {
      if (field.semantic == semantic) return field.variable;
    }
    return fields.emplace_back(Field{newGlobal(m, storage, type, m.strings.intern(name)), std::string(semantic)})
        .variable;
  }

  void turnPrivate(Id variable, const SystemValue& value) {
    makePrivate(m, variable);
    m[variable].name = m.strings.intern(value.name);
    hasPrivates_ = true;
  }

  Id readSystemValue(Builder& b, BuiltIn builtIn, Id type) {
    const SystemValue& value = describe(builtIn, {});
    return b.load(addField(StorageClass::Input, type, value.name, value.semantic));
  }

  Id readHostValue(Builder& b, HostValue which) {
    if (needs_.wasAskedFor(68) && which == HostValue::BaseVertex)
      return b.load(addField(StorageClass::Input, intType(m), "baseVertex", "SV_StartVertexLocation"));
    if (needs_.wasAskedFor(68) && which == HostValue::BaseInstance)
      return b.load(addField(StorageClass::Input, uintType(m), "baseInstance", "SV_StartInstanceLocation"));
    return needs_.context.hostValues.read(b, which);
  }

  Id laneMask(Builder& b, BuiltIn builtIn) {
    Id lane = laneIndex(b);
    bool includesOwn = builtIn == SubgroupLeMask || builtIn == SubgroupGtMask || builtIn == SubgroupEqMask;
    Id below = lanesBelow(b, b.apply(Op::IAdd, {lane, uintConstant(m, includesOwn ? 1 : 0)}));
    if (builtIn == SubgroupLeMask || builtIn == SubgroupLtMask) return below;
    return b.apply(Op::BitwiseXor, {below, lanesBelow(b, builtIn == SubgroupEqMask ? lane : laneCount(b))});
  }

  Id waveCount(Builder& b) {
    Id threads = uintConstant(m, 1);
    for (Id size : workgroupSize(m, entryPoint_)) threads = b.apply(Op::IMul, {threads, b.bitcast(uintType(m), size)});
    Id one = uintConstant(m, 1);
    return b.apply(Op::IAdd, {b.apply(Op::UDiv, {b.apply(Op::ISub, {threads, one}), laneCount(b)}), one});
  }

  // The vectors that hold an array of clip or cull distances.
  std::vector<Id> distanceFields(Id variable, const SystemValue& value, StorageClass storage) {
    uint32_t count = partCount(m, storedType(m, variable));
    distances_ += count;
    if (count == 0 || distances_ > kMostDistances)
      refuse(m, variable, "a number of clip and cull distances that is not fixed, or is over 8,");
    std::vector<Id> fields;
    for (uint32_t first = 0; first < count; first += 4) {
      std::string suffix = std::to_string(first / 4);
      fields.push_back(addField(storage, vectorType(m, floatType(m), std::min(4U, count - first)),
                                std::string(value.name) + suffix, std::string(value.semantic) + suffix));
    }
    return fields;
  }

  // SV_Position has w in place of its reciprocal, and stays at the pixel's centre unless it is told otherwise.
  Id fragCoord(Builder& b, Id position) {
    if (runsPerSample_) decorate(m, m[position].operand(0), Decoration::Sample);
    return b.concatenate({b.slice(position, 0, 3), b.apply(Op::FDiv, {floatConstant(m, 1), b.extract(position, 3)})});
  }

  // SV_Coverage is the whole pixel's, even where an invocation shades one sample.
  Id coverage(Builder& b, Id ofPixel) {
    if (!runsPerSample_) return ofPixel;
    Id ownBit = b.apply(Op::ShiftLeftLogical, {uintConstant(m, 1), readSystemValue(b, SampleId, uintType(m))});
    return b.apply(Op::BitwiseAnd, {ofPixel, ownBit});
  }

  Id computeInput(Builder& b, Id variable, const SystemValue& value) {
    Id type = storedType(m, variable);
    auto own = [&] { return readSystemValue(b, value.builtIn, systemType(value.builtIn, type)); };
    auto plus = [&](HostValue base) {
      Id index = b.convert(type, own());
      if (!needs_.context.hostValues.isAdded(base)) return index;
      return b.apply(Op::IAdd, {index, b.convert(type, readHostValue(b, base))});
    };
    switch (value.builtIn) {
      case VertexIndex: return plus(HostValue::BaseVertex);
      case InstanceIndex: return plus(HostValue::BaseInstance);
      case BaseVertex: return readHostValue(b, HostValue::BaseVertex);
      case BaseInstance: return readHostValue(b, HostValue::BaseInstance);
      case DrawIndex: return readHostValue(b, HostValue::DrawIndex);
      case NumWorkgroups: return readHostValue(b, HostValue::WorkgroupCount);
      case FragCoord: return fragCoord(b, own());
      case SamplePosition:  // HLSL's is from the pixel's centre
        return b.intrinsic("GetRenderTargetSamplePosition($0) + 0.5f", type,
                           {readSystemValue(b, SampleId, uintType(m))});
      case SampleMask:
        return b.generate(type, [&](uint32_t i) {
          return b.convert(partType(m, type), i == 0 ? coverage(b, own()) : uintConstant(m, 0));
        });
      case ClipDistance:
      case CullDistance: {
        std::vector<Id> fields = distanceFields(variable, value, StorageClass::Input);
        return b.generate(type, [&](uint32_t i) { return b.extract(b.load(fields[i / 4]), i % 4); });
      }
      case SubgroupSize: return laneCount(b);
      case SubgroupLocalInvocationId: return laneIndex(b);
      case NumSubgroups: return waveCount(b);
      case SubgroupId: return b.apply(Op::UDiv, {readSystemValue(b, LocalInvocationIndex, uintType(m)), laneCount(b)});
      default: return value.semantic.empty() ? laneMask(b, value.builtIn) : own();
    }
  }

  void addBuiltInInput(Id variable) {
    const SystemValue& value = describe(builtInOf(m, variable).value_or(Position), variable);
    // Stages link by register, and the vertex stage has its position before these.
    if (contains(std::array{ClipDistance, CullDistance, Layer, ViewportIndex}, value.builtIn))
      addField(StorageClass::Input, vectorType(m, floatType(m), 4), "fragCoord", "SV_Position");
    if (value.builtIn == HelperInvocation) {
      stage_.helperLane = variable;
    } else if (isDirect(value, variable)) {
      std::string semantic(value.semantic);
      if (value.builtIn == BaryCoordNoPerspKHR) {
        decorate(m, variable, Decoration::NoPerspective);
        if (!stage_.inputs.empty() && stage_.inputs.back().semantic == semantic) semantic += '1';
      }
      removeDecoration(m, variable, Decoration::Flat);
      m[variable].name = m.strings.intern(value.name);
      stage_.inputs.push_back({variable, semantic});
    } else {
      Builder b = atEntry(m);
      Id computed = b.convert(storedType(m, variable), computeInput(b, variable, value));
      turnPrivate(variable, value);
      b.store(variable, computed);
    }
  }

  // Direct3D draws every point one pixel wide.
  void requireUnitPoints(Id variable) {
    forEachInstruction(m, [&](Id id) {
      const Inst& inst = m[id];
      if (inst.op == Op::Load || !contains(inst.operands(), variable)) return;
      if (inst.op != Op::Store || !isNumber(m, inst.operand(1), 1)) refuse(m, id, "a PointSize other than 1");
    });
  }

  // The promise is only a hint, and with it SV_Position could not be read at the pixel's centre.
  std::string_view depthSemantic() {
    auto isPosition = [](const Field& field) { return field.semantic == "SV_Position"; };
    if (std::any_of(stage_.inputs.begin(), stage_.inputs.end(), isPosition)) return "SV_Depth";
    if (hasMode(m, entryPoint_, ExecutionMode::DepthGreater)) return "SV_DepthGreaterEqual";
    if (hasMode(m, entryPoint_, ExecutionMode::DepthLess)) return "SV_DepthLessEqual";
    return "SV_Depth";
  }

  void addBuiltInOutput(Id variable) {
    const SystemValue& value = describe(builtInOf(m, variable).value_or(Position), variable);
    if (value.builtIn == PointSize) requireUnitPoints(variable);
    bool isTooLate = (value.builtIn == FragDepth || value.builtIn == FragStencilRefEXT) &&
                     hasMode(m, entryPoint_, ExecutionMode::EarlyFragmentTests);
    if (value.builtIn == PointSize || isTooLate) return turnPrivate(variable, value);
    if (isDirect(value, variable)) {
      m[variable].name = m.strings.intern(value.name);
      return stage_.outputs.push_back(
          {variable, std::string(value.builtIn == FragDepth ? depthSemantic() : value.semantic)});
    }
    turnPrivate(variable, value);
    Id type = storedType(m, variable);
    bool isDistance = value.builtIn == ClipDistance || value.builtIn == CullDistance;
    std::vector<Id> fields =
        isDistance
            ? distanceFields(variable, value, StorageClass::Output)
            : std::vector{addField(StorageClass::Output, systemType(value.builtIn, type), value.name, value.semantic)};
    Builder b(m);
    for (Id exit : entryReturns(m)) {
      b.before(exit);
      for (uint32_t next = 0; Id field : fields) {
        b.store(field, b.generate(storedType(m, field), [&](uint32_t) {
          Id part = b.load(isArray(m, type) ? b.partAddress(variable, next++) : variable);
          return b.convert(scalarOf(m, storedType(m, field)), part);
        }));
      }
    }
  }

  void returnOutput() {
    Id type = m[entryFunction(m, entryPoint_)].type = newStruct(m, {}, "");
    for (Id exit : entryReturns(m)) m.setOperands(exit, {Builder(m).before(exit).intrinsic("output", type, {})});
  }

  Module& m;
  Requirements& needs_;
  Id entryPoint_;
  StageInterface stage_;
  uint64_t distances_ = 0;
  bool runsPerSample_ = false;
  bool hasPrivates_ = false;
  bool hasSecondSource_ = false;
};

}  // namespace

StageInterface buildStageInterface(Module& m, Requirements& needs) { return InterfaceBuilder(m, needs).build(); }

bool interpolatesInputs(const Module& m) {
  return m.mayHaveAny({Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset});
}

bool needsInputsInMain(const Module& m) {
  return interpolatesInputs(m) ||
         std::ranges::any_of(m.globals, [&](Id global) { return hasDecoration(m, global, Decoration::PerVertexKHR); });
}

Id builtInInput(Module& m, BuiltIn builtIn, Id type) {
  for (Id global : m.globals) {
    if (builtInOf(m, global) == builtIn) return global;
  }
  Id variable = newGlobal(m, StorageClass::Input, type, {});
  decorate(m, variable, Decoration::BuiltIn, uint32_t(builtIn));
  return variable;
}

}  // namespace sheen::hlsl
