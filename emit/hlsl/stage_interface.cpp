#include "emit/hlsl/stage_interface.h"

#include "emit/hlsl/operations.h"
#include "emit/hlsl/signatures.h"
#include "emit/hlsl/stages.h"
#include "emit/hlsl/syntax.h"
#include "emit/hlsl/system_values.h"
#include "emit/lower/composites.h"
#include "emit/lower/expansions.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"

namespace sheen::hlsl {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::ExecutionMode;
using spv::ExecutionModel;
using spv::StorageClass;
using enum spv::BuiltIn;

constexpr uint32_t kMostDistances = 8;

class InterfaceBuilder {
 public:
  InterfaceBuilder(Module& module, Requirements& needs)
      : m(module), needs_(needs), entryPoint_(m.entryPoints[0]), model_(stageOf(m)) {}

  StageInterface build() {
    DeclaredOrder order = findDeclaredOrder(m);
    prepare();
    StageIo io = flattenStageIo(m);
    dropUnusedBuiltIns(io);
    runsPerSample_ = std::any_of(io.inputs.begin(), io.inputs.end(), [&](Id input) { return shadesSamples(input); });
    std::vector<Field> levels = std::exchange(stage_.perPatch.fields, {});
    for (std::vector<Id>* list : {&io.inputs, &io.outputs}) {
      // Stages link by register, so what a vertex shader cannot give comes after what it can.
      auto isEarly = [&](Id variable) { return builtInOf(m, variable).value_or(Position) != PrimitiveId; };
      if (!std::ranges::all_of(*list, isEarly)) std::stable_partition(list->begin(), list->end(), isEarly);
      for (Id variable : *list) add(variable);
    }
    stage_.perPatch.fields.insert(stage_.perPatch.fields.end(), levels.begin(), levels.end());
    layOutSignatures(m, stage_, order, needs_);
    if (hasPrivates_ && !stage_.patchFunction) localisePrivateGlobals(m);
    finish();
    return std::move(stage_);
  }

 private:
  void prepare() {
    using enum ExecutionModel;
    if (model_ == Geometry) prepareGeometry(m, stage_);
    if (model_ == TessellationControl || model_ == TessellationEvaluation)
      prepareTessellation(m, stage_, needs_.context.options);
    if (model_ == MeshEXT) prepareMesh(m, stage_);
    if (model_ == TaskEXT) prepareTask(m);
    if (isRayStage(model_)) prepareRayStage(m, stage_, needs_);
  }

  void finish() {
    if (model_ == ExecutionModel::Geometry) return finishGeometry(m, stage_);
    if (model_ == ExecutionModel::MeshEXT) return finishMesh(m, stage_);
    if (!stage_.outputs.fields.empty()) returnOutputs(mainOf(m), stage_.outputs);
    if (stage_.patchFunction) returnOutputs(stage_.patchFunction, stage_.perPatch);
  }

  bool isArrayed(Id variable) const { return hasDecoration(m, variable, Decoration::PerVertexKHR); }

  void add(Id variable) {
    if (stage_.inputVertices != 0 && isArrayed(variable) && storageAt(m, variable) == StorageClass::Input &&
        builtInOf(m, variable) != PointSize) {
      Id vertices = arrayType(m, partType(m, storedType(m, variable)), stage_.inputVertices);
      m[variable].type = pointerType(m, StorageClass::Input, vertices);
    }
    std::optional<BuiltIn> builtIn = builtInOf(m, variable);
    if (!builtIn) return addVarying(variable);
    const SystemValue& value = describe(*builtIn, variable);
    if (builtIn == PointSize) return dropPointSize(variable, value);
    if (isArrayed(variable)) return addArrayedBuiltIn(variable, value);
    storageAt(m, variable) == StorageClass::Input ? addBuiltInInput(variable, value)
                                                  : addBuiltInOutput(variable, value);
  }

  std::vector<Field>& fieldsFor(Id variable) {
    if (hasDecoration(m, variable, Decoration::Patch) && !builtInOf(m, variable)) return stage_.perPatch.fields;
    if (storageAt(m, variable) == StorageClass::Input)
      return isArrayed(variable) ? stage_.inputs.fields : plainInputs();
    return (hasDecoration(m, variable, Decoration::PerPrimitiveEXT) ? stage_.perPrimitive : stage_.outputs).fields;
  }

  std::vector<Field>& plainInputs() { return stage_.inputVertices != 0 ? stage_.systemValues : stage_.inputs.fields; }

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

  void addVarying(Id variable) {
    Id type = innermostElement(m, storedType(m, variable));
    if (!m[variable].name)
      m[variable].name =
          m.strings.intern("location" + std::to_string(decorationValue(m, variable, Decoration::Location).value_or(0)));
    if (bitWidth(m, type) == 64) refuse(m, variable, "a 64-bit stage input or output");
    if (model_ == ExecutionModel::Fragment && isArrayed(variable)) needs_.needModel(61, variable, "a per-vertex input");
    std::vector<Field>& fields = fieldsFor(variable);
    if (&fields == &stage_.systemValues) refuse(m, variable, "an input that is neither a vertex's nor the patch's");
    // Both stages must agree, since only what is interpolated alike is packed together.
    if (&fields == &stage_.perPatch.fields) {
      for (Decoration kind : {Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample})
        removeDecoration(m, variable, kind);
    } else if (!facesHost(m, variable) &&
               (!isFloat(m, type) || hasDecoration(m, variable, Decoration::PerPrimitiveEXT))) {
      decorate(m, variable, Decoration::Flat);
    }
    fields.push_back({variable});
  }

  const SystemValue& describe(BuiltIn builtIn, Id culprit) {
    const SystemValue* value = findSystemValue(builtIn, model_);
    if (value == nullptr || (isRayStage(model_) && !value->semantic.empty()))
      refuse(m, culprit, fmt::format("the built-in {}", spv::nameOf(builtIn)));
    needs_.needModel(value->model, culprit,
                     !value->semantic.empty() ? value->semantic
                     : !value->call.empty()   ? value->call
                                              : "a subgroup's built-in");
    return *value;
  }

  // The type that HLSL gives the system value.
  Id systemType(BuiltIn builtIn, Id declared) {
    Id type = innermostElement(m, declared);
    return isInteger(m, type) || builtIn == FullyCoveredEXT ? withScalar(m, type, uintType(m)) : type;
  }

  // A built-in can be its system value only if nothing needs converting.
  bool isDirect(const SystemValue& value, Id variable) {
    // A hull shader's phases cannot see a parameter.
    if (stage_.patchFunction && storageAt(m, variable) == StorageClass::Input && value.builtIn != InvocationId)
      return false;
    return !value.semantic.empty() && systemType(value.builtIn, storedType(m, variable)) == storedType(m, variable) &&
           !contains(std::array{VertexIndex, InstanceIndex, FragCoord}, value.builtIn);
  }

  Id addField(StorageClass storage, Id type, std::string_view name, std::string_view semantic) {
    std::vector<Field>& fields = storage == StorageClass::Input ? plainInputs() : stage_.outputs.fields;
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
    Id type = storedType(m, variable);
    uint32_t count = partCount(m, isArrayed(variable) ? partType(m, type) : type);
    uint64_t& total = storage == StorageClass::Input ? inputDistances_ : outputDistances_;
    total += count;
    if (count == 0 || total > kMostDistances)
      refuse(m, variable, "a number of clip and cull distances that is not fixed, or is over 8,");
    std::vector<Id> fields;
    for (uint32_t first = 0; first < count; first += 4) {
      std::string suffix = std::to_string(first / 4);
      Id vector = vectorType(m, floatType(m), std::min(4U, count - first));
      Id field = fields.emplace_back(newGlobal(m, storage, isArrayed(variable) ? withElement(m, type, vector) : vector,
                                               m.strings.intern(std::string(value.name) + suffix)));
      if (isArrayed(variable)) decorate(m, field, Decoration::PerVertexKHR);
      fieldsFor(field).push_back({field, std::string(value.semantic) + suffix});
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

  // Its SV_VertexID or SV_InstanceID stays what it was, unless dxc has been asked to take the base off again.
  bool isFromHlsl(Id index) const {
    auto isBase = [&](Id global) { return builtInOf(m, global) == BaseVertex || builtInOf(m, global) == BaseInstance; };
    return hasDecoration(m, index, Decoration::UserSemantic) && std::ranges::none_of(m.globals, isBase);
  }

  Id computeInput(Builder& b, Id variable, const SystemValue& value) {
    Id type = storedType(m, variable);
    auto own = [&] { return readSystemValue(b, value.builtIn, systemType(value.builtIn, type)); };
    auto plus = [&](HostValue base) {
      Id index = b.convert(type, own());
      if (!needs_.context.hostValues.isAdded(base) || isFromHlsl(variable)) return index;
      return b.apply(Op::IAdd, {index, b.convert(type, readHostValue(b, base))});
    };
    switch (value.builtIn) {
      case VertexIndex: return plus(HostValue::BaseVertex);
      case InstanceIndex: return plus(HostValue::BaseInstance);
      case BaseVertex: return readHostValue(b, HostValue::BaseVertex);
      case BaseInstance: return readHostValue(b, HostValue::BaseInstance);
      case DrawIndex: return readHostValue(b, HostValue::DrawIndex);
      case NumWorkgroups: return readHostValue(b, HostValue::WorkgroupCount);
      case PatchVertices: return constantFromBits(m, type, stage_.inputVertices);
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

  void addDirectly(Id variable, const SystemValue& value, std::string_view semantic) {
    m[variable].name = m.strings.intern(value.name);
    fieldsFor(variable).push_back({variable, std::string(semantic)});
  }

  void addArrayedBuiltIn(Id variable, const SystemValue& value) {
    Id type = storedType(m, variable);
    if (value.builtIn != ClipDistance && value.builtIn != CullDistance) {
      m[variable].type = pointerType(m, storageAt(m, variable), withElement(m, type, systemType(value.builtIn, type)));
      return addDirectly(variable, value, value.semantic);
    }
    std::vector<Id> fields = distanceFields(variable, value, storageAt(m, variable));
    rewriteModule(m, [&](Builder& b, Id id) -> Id {
      if ((m[id].op != Op::Load && m[id].op != Op::Store) || rootOf(m, m[id].operand(0)) != variable) return {};
      std::vector<Id> indices = accessPath(m, m[id].operand(0)).indices;
      if (indices.size() < 2) return accessByParts(b, id);
      bool isKnown = m[indices[1]].op == Op::Constant;
      if (!isKnown && fields.size() > 1)
        refuse(m, id, "over four clip or cull distances of a vertex, indexed at run time,");
      uint32_t index = isKnown ? m[indices[1]].literal(0) : 0;
      Id vector = b.chain(fields[std::min<size_t>(index / 4, fields.size() - 1)], {indices[0]});
      m[id].operands()[0] = isScalar(m, storedType(m, vector))
                                ? vector
                                : b.chain(vector, {isKnown ? uintConstant(m, index % 4) : indices[1]});
      return {};
    });
    turnPrivate(variable, value);
    removeGlobals(m, [&](Id global) { return global == variable; });
  }

  void addBuiltInInput(Id variable, const SystemValue& value) {
    Id type = storedType(m, variable);
    if (!value.call.empty()) {
      std::string call(value.call);
      stage_.calls.emplace_back(variable,
                                isSigned(m, type) ? fmt::format("{}({})", numericTypeName(m, type), call) : call);
    } else if (isDirect(value, variable)) {
      std::string semantic(value.semantic);
      if (value.builtIn == BaryCoordNoPerspKHR) {
        decorate(m, variable, Decoration::NoPerspective);
        if (!plainInputs().empty() && plainInputs().back().semantic == semantic) semantic += '1';
      }
      removeDecoration(m, variable, Decoration::Flat);
      addDirectly(variable, value, semantic);
    } else {
      for (Id function : {mainOf(m), stage_.patchFunction}) {
        if (!function) continue;
        Builder b = Builder(m).atStart(m.first(function));
        b.store(variable, b.convert(type, computeInput(b, variable, value)));
      }
      turnPrivate(variable, value);
    }
  }

  // Direct3D draws every point one pixel wide, so that is also the only size that an earlier stage can have given.
  void dropPointSize(Id variable, const SystemValue& value) {
    bool isLast = model_ == ExecutionModel::Geometry || model_ == ExecutionModel::MeshEXT;
    bool mayDrawPoints = !isLast || hasMode(m, entryPoint_, ExecutionMode::OutputPoints);
    rewriteModule(m, [&](Builder& b, Id id) -> Id {
      const Inst& inst = m[id];
      if (std::ranges::none_of(inst.operands(), [&](Id operand) { return rootOf(m, operand) == variable; })) return {};
      if (inst.op == Op::AccessChain) return {};
      if (inst.op != Op::Load && inst.op != Op::Store) refuse(m, id, "a PointSize other than 1");
      if (isArray(m, storedType(m, inst.operand(0)))) return accessByParts(b, id);
      if (inst.op == Op::Load && !mayDrawPoints && storageAt(m, variable) == StorageClass::Output)
        refuse(m, id, "reading back a PointSize");
      if (inst.op == Op::Load) return floatConstant(m, 1);
      if (mayDrawPoints && !isNumber(m, inst.operand(1), 1)) refuse(m, id, "a PointSize other than 1");
      return erased(m, id);
    });
    turnPrivate(variable, value);
    removeGlobals(m, [&](Id global) { return global == variable; });
  }

  // The promise is only a hint, and with it SV_Position could not be read at the pixel's centre.
  std::string_view depthSemantic() {
    auto isPosition = [](const Field& field) { return field.semantic == "SV_Position"; };
    if (std::ranges::any_of(stage_.inputs.fields, isPosition)) return "SV_Depth";
    if (hasMode(m, entryPoint_, ExecutionMode::DepthGreater)) return "SV_DepthGreaterEqual";
    if (hasMode(m, entryPoint_, ExecutionMode::DepthLess)) return "SV_DepthLessEqual";
    return "SV_Depth";
  }

  void addBuiltInOutput(Id variable, const SystemValue& value) {
    bool isTooLate = (value.builtIn == FragDepth || value.builtIn == FragStencilRefEXT) &&
                     hasMode(m, entryPoint_, ExecutionMode::EarlyFragmentTests);
    if (isTooLate) return turnPrivate(variable, value);
    if (isDirect(value, variable))
      return addDirectly(variable, value, value.builtIn == FragDepth ? depthSemantic() : value.semantic);
    turnPrivate(variable, value);
    Id type = storedType(m, variable);
    bool isDistance = value.builtIn == ClipDistance || value.builtIn == CullDistance;
    std::vector<Id> fields =
        isDistance
            ? distanceFields(variable, value, StorageClass::Output)
            : std::vector{addField(StorageClass::Output, systemType(value.builtIn, type), value.name, value.semantic)};
    Builder b(m);
    for (Id exit : outputHandOvers(m)) {
      b.before(exit);
      for (uint32_t next = 0; Id field : fields) {
        b.store(field, b.generate(storedType(m, field), [&](uint32_t) {
          Id part = b.load(isArray(m, type) ? b.partAddress(variable, next++) : variable);
          return b.convert(scalarOf(m, storedType(m, field)), part);
        }));
      }
    }
  }

  void returnOutputs(Id function, const Signature& signature) {
    Id type = m[function].type = newStruct(m, {}, "");
    for (Id block : m.children(function)) {
      Id exit = m.last(block);
      if (m[exit].op == Op::Return)
        m.setOperands(exit, {Builder(m).before(exit).intrinsic(signature.instance, type, {})});
    }
  }

  Module& m;
  Requirements& needs_;
  Id entryPoint_;
  ExecutionModel model_;
  StageInterface stage_;
  uint64_t inputDistances_ = 0;
  uint64_t outputDistances_ = 0;
  bool runsPerSample_ = false;
  bool hasPrivates_ = false;
};

}  // namespace

StageInterface buildStageInterface(Module& m, Requirements& needs) { return InterfaceBuilder(m, needs).build(); }

}  // namespace sheen::hlsl
