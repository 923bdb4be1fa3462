#include "emit/msl/stage.h"

#include "emit/lower/composites.h"
#include "emit/lower/expansions.h"
#include "emit/lower/stage_io.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::ExecutionMode;
using spv::ExecutionModel;
using spv::StorageClass;

struct BuiltInRow {
  BuiltIn kind;
  std::string_view attributes;
  char scalar = 'u';
  uint32_t count = 1;
  Since version;
};

constexpr BuiltInRow kInputs[] = {
    {BuiltIn::VertexIndex, "vertex_id"},
    {BuiltIn::InstanceIndex, "instance_id"},
    {BuiltIn::BaseVertex, "base_vertex"},
    {BuiltIn::BaseInstance, "base_instance"},
    {BuiltIn::ViewIndex, "amplification_id", 'u', 1, {23}},
    {BuiltIn::FragCoord, "position", 'f', 4},
    {BuiltIn::PointCoord, "point_coord", 'f', 2},
    {BuiltIn::FrontFacing, "front_facing", 'b'},
    {BuiltIn::SampleId, "sample_id"},
    {BuiltIn::SampleMask, "sample_mask"},
    {BuiltIn::PrimitiveId, "primitive_id", 'u', 1, {22, 23}},
    {BuiltIn::Layer, "render_target_array_index", 'u', 1, {20, 21}},
    {BuiltIn::ViewportIndex, "viewport_array_index", 'u', 1, {20, 21}},
    {BuiltIn::BaryCoordKHR, "barycentric_coord, center_perspective", 'f', 3, {22, 23}},
    {BuiltIn::BaryCoordNoPerspKHR, "barycentric_coord, center_no_perspective", 'f', 3, {22, 23}},
    {BuiltIn::GlobalInvocationId, "thread_position_in_grid", 'u', 3},
    {BuiltIn::LocalInvocationId, "thread_position_in_threadgroup", 'u', 3},
    {BuiltIn::LocalInvocationIndex, "thread_index_in_threadgroup"},
    {BuiltIn::WorkgroupId, "threadgroup_position_in_grid", 'u', 3},
    {BuiltIn::NumWorkgroups, "threadgroups_per_grid", 'u', 3},
    {BuiltIn::SubgroupLocalInvocationId, "thread_index_in_simdgroup", 'u', 1, {22}},
    {BuiltIn::SubgroupSize, "threads_per_simdgroup", 'u', 1, {22}},
    {BuiltIn::SubgroupId, "simdgroup_index_in_threadgroup", 'u', 1, {22}},
    {BuiltIn::NumSubgroups, "simdgroups_per_threadgroup", 'u', 1, {22}},
};

constexpr BuiltInRow kOutputs[] = {
    {BuiltIn::Position, "position", 'f', 4},
    {BuiltIn::PointSize, "point_size", 'f'},
    {BuiltIn::Layer, "render_target_array_index", 'u', 1, {20, 21}},
    {BuiltIn::ViewportIndex, "viewport_array_index", 'u', 1, {20, 21}},
    {BuiltIn::FragDepth, "depth", 'f'},
    {BuiltIn::SampleMask, "sample_mask"},
    {BuiltIn::FragStencilRefEXT, "stencil", 'u', 1, {21}},
    {BuiltIn::PrimitiveId, "primitive_id"},
    {BuiltIn::CullPrimitiveEXT, "primitive_culled", 'b'},
};

const BuiltInRow& rowOf(const Module& m, List<BuiltInRow> rows, BuiltIn kind, Id culprit) {
  // No clip distance can stand in for it: that would also take the pixels on an edge between two outside vertices.
  if (kind == BuiltIn::CullDistance)
    failAt(m, culprit, "a cull distance cannot be written in MSL; use a clip distance, or cull before drawing");
  auto row = std::ranges::find(rows, kind, &BuiltInRow::kind);
  if (row == rows.end()) failAt(m, culprit, "the built-in {} cannot be written in MSL", spv::nameOf(kind));
  return *row;
}

Id typeOf(Module& m, const BuiltInRow& row) {
  return vectorType(m, row.scalar == 'f' ? floatType(m) : row.scalar == 'b' ? boolType(m) : uintType(m), row.count);
}

Name nameOf(Module& m, const BuiltInRow& row) {
  return m.strings.intern(row.attributes.substr(0, row.attributes.find(',')));
}

std::string_view interpolationOf(const Module& m, Id input) {
  if (isInteger(m, storedType(m, input)) || hasDecoration(m, input, Decoration::Flat) ||
      hasDecoration(m, input, Decoration::PerPrimitiveEXT))
    return ", flat";
  bool isLinear = hasDecoration(m, input, Decoration::NoPerspective);
  if (hasDecoration(m, input, Decoration::Sample)) return isLinear ? ", sample_no_perspective" : ", sample_perspective";
  if (hasDecoration(m, input, Decoration::Centroid))
    return isLinear ? ", centroid_no_perspective" : ", centroid_perspective";
  return isLinear ? ", center_no_perspective" : "";
}

bool isBarycentric(BuiltIn kind) { return kind == BuiltIn::BaryCoordKHR || kind == BuiltIn::BaryCoordNoPerspKHR; }

Id newBlockVariable(Module& m, StorageClass storage) {
  return m.create(Op::Variable, pointerType(m, storage, newStruct(m, {}, {})));
}

}  // namespace

Stage::Stage(Module& module, Prelude& prelude, HostValues& hostValues)
    : m(module),
      prelude_(prelude),
      hostValues_(hostValues),
      entryPoint_(m.entryPoints[0]),
      model_(stageOf(m, entryPoint_)) {
  in.variable = newBlockVariable(m, StorageClass::Input);
  out.variable = newBlockVariable(m, StorageClass::Output);
  primitive.variable = newBlockVariable(m, StorageClass::Output);
  if (model_ == ExecutionModel::MeshEXT) meshExits_ = lowerMeshOutputs(m, prelude);
  if (model_ == ExecutionModel::TaskEXT) lowerTaskLaunches(m, prelude);
  StageIo io = flattenStageIo(m);
  IdMap<bool> used = findUsedGlobals(m);
  findInterpolants();
  runsPerSample_ = std::ranges::any_of(io.inputs, [&](Id input) {
    std::optional<BuiltIn> kind = builtInOf(m, input);
    return used[input] && (kind == BuiltIn::SampleId || kind == BuiltIn::SamplePosition ||
                           hasDecoration(m, input, Decoration::Sample));
  });

  // Metal wants a source for each input and an attachment for each colour, so those that are unused are left out.
  for (Id input : io.inputs) {
    std::optional<BuiltIn> kind = builtInOf(m, input);
    if (used[input]) kind ? addBuiltInInput(input, *kind) : addVarying(in, input);
  }
  bool hasPosition = false;
  Id distances;
  for (Id output : io.outputs) {
    std::optional<BuiltIn> kind = builtInOf(m, output);
    if (!used[output] && (kind || model_ == ExecutionModel::Fragment)) continue;
    if (kind == BuiltIn::ClipDistance) {
      distances = output;
    } else {
      kind ? addBuiltInOutput(output, *kind) : addVarying(blockFor(output), output);
    }
    hasPosition |= kind == BuiltIn::Position;
  }
  if (distances) addClipDistances(distances);
  bool drawsVertices = model_ == ExecutionModel::MeshEXT || (model_ == ExecutionModel::Vertex && !out.fields.empty());
  if (drawsVertices && !hasPosition) {
    const BuiltInRow& row = kOutputs[0];
    addField(out, newGlobal(m, StorageClass::Output, typeOf(m, row), nameOf(m, row)), "position");
  }
}

void Stage::addField(Block& block, Id variable, std::string attributes) {
  holders_[variable] = block.variable;
  block.fields.push_back({variable, std::move(attributes)});
}

void Stage::addVarying(Block& block, Id variable) {
  if (hasDecoration(m, variable, Decoration::PerVertexKHR))
    failAt(m, variable, "a per-vertex input cannot be written in MSL");
  if (bitWidth(m, storedType(m, variable)) == 64 || isPointer(m, storedType(m, variable)))
    failAt(m, variable, "a 64-bit stage input or output cannot be written in MSL");
  std::string location = std::to_string(decorationValue(m, variable, Decoration::Location).value_or(0));
  if (!m[variable].name) m[variable].name = m.strings.intern("location" + location);

  bool isInput = &block == &in;
  std::string attributes = "user(locn" + location + ")";
  if (isInput && model_ == ExecutionModel::Vertex) {
    attributes = "attribute(" + location + ")";
  } else if (isInput && !isInterpolant(variable)) {
    attributes += interpolationOf(m, variable);
  } else if (!isInput && model_ == ExecutionModel::Fragment) {
    attributes = "color(" + location + ")";
    if (decorationValue(m, variable, Decoration::Index).value_or(0) != 0) attributes += ", index(1)";
    return addColour(variable, std::move(attributes));
  }
  addField(block, variable, std::move(attributes));
}

Stage::Block& Stage::blockFor(Id output) {
  return hasDecoration(m, output, Decoration::PerPrimitiveEXT) ? primitive : out;
}

std::vector<Id> Stage::exitsOf(const Block& block) const {
  if (model_ != ExecutionModel::MeshEXT) return entryReturns(m);
  return {&block == &primitive ? meshExits_.primitive : meshExits_.vertex};
}

// Metal refuses a pipeline whose attachment has more components than the output.
void Stage::addColour(Id variable, std::string attributes) {
  Id type = storedType(m, variable);
  if (componentCount(m, type) == 4) return addField(out, variable, std::move(attributes));
  Id scalar = scalarOf(m, type);
  Id field = newGlobal(m, StorageClass::Output, vectorType(m, scalar, 4), m[variable].name);
  addField(out, field, std::move(attributes));
  makePrivate(m, variable);
  m[variable].name = m.strings.intern(fmt::format("out_{}", m.nameOf(field)));
  for (Builder b(m); Id exit : exitsOf(out)) {
    std::vector<Id> parts{b.before(exit).load(variable)};
    for (uint32_t i = componentCount(m, type); i < 4; ++i) parts.push_back(numberConstant(m, scalar, i == 3 ? 1 : 0));
    b.store(field, b.concatenate(parts));
  }
}

// `candidate` is the module's own variable, which takes Metal's type if it has that shape.
Id Stage::parameterFor(BuiltIn kind, Id candidate) {
  for (const Field& parameter : parameters) {
    BuiltIn known = builtInOf(m, parameter.variable).value_or(kind);
    if (known == kind) return parameter.variable;
    if (isBarycentric(known) && isBarycentric(kind))
      failAt(m, candidate, "both kinds of barycentric coordinates in one shader cannot be written in MSL");
  }
  const BuiltInRow& row = rowOf(m, kInputs, kind, candidate);
  if (model_ == ExecutionModel::Vertex && row.attributes.find("simdgroup") != std::string_view::npos)
    failAt(m, candidate, "the built-in {} in a vertex shader cannot be written in MSL", spv::nameOf(kind));
  prelude_.require(row.version, spv::nameOf(kind));
  Id type = typeOf(m, row);
  bool serves = candidate && withScalar(m, storedType(m, candidate), scalarOf(m, type)) == type;
  Id variable = serves ? candidate : newGlobal(m, StorageClass::Input, type, {});
  m[variable].type = pointerType(m, StorageClass::Input, type);
  if (!m[variable].name) m[variable].name = nameOf(m, row);
  decorate(m, variable, Decoration::BuiltIn, uint32_t(kind));
  parameters.push_back({variable, std::string(row.attributes)});
  if (kind == BuiltIn::SampleMask && hasMode(m, entryPoint_, ExecutionMode::PostDepthCoverage)) {
    prelude_.require({23, 20}, "post-depth coverage");
    parameters.back().attributes += ", post_depth_coverage";
  }
  return variable;
}

Id Stage::builtIn(Builder& b, BuiltIn kind) { return b.load(parameterFor(kind)); }

Id Stage::subgroupMask(Builder& b, BuiltIn kind) {
  Id lane = builtIn(b, BuiltIn::SubgroupLocalInvocationId);
  auto upToLane = [&] { return lanesBelow(b, b.apply(Op::IAdd, {lane, uintConstant(m, 1)})); };
  bool startsAtLane = kind == BuiltIn::SubgroupEqMask || kind == BuiltIn::SubgroupGeMask;
  Id lower = startsAtLane || kind == BuiltIn::SubgroupLtMask ? lanesBelow(b, lane) : upToLane();
  if (kind == BuiltIn::SubgroupLtMask || kind == BuiltIn::SubgroupLeMask) return lower;
  Id upper = kind == BuiltIn::SubgroupEqMask ? upToLane() : lanesBelow(b, builtIn(b, BuiltIn::SubgroupSize));
  return b.apply(Op::BitwiseXor, {upper, lower});
}

// Gives none where the variable is a parameter as it stands.
Id Stage::computeInput(Builder& b, Id variable, BuiltIn kind) {
  Id type = storedType(m, variable);
  Id pair = vectorType(m, floatType(m), 2);
  auto samplePosition = [&] { return b.intrinsic("get_sample_position($0)", pair, {builtIn(b, BuiltIn::SampleId)}); };
  switch (kind) {
    case BuiltIn::SamplePosition: return samplePosition();
    case BuiltIn::DeviceIndex:  // Metal has no device groups, and its fragments are one pixel each
    case BuiltIn::ShadingRateKHR: return zeroConstant(m, type);
    case BuiltIn::DrawIndex: return hostValues_.read(b, HostValue::DrawIndex);
    case BuiltIn::SubgroupEqMask:
    case BuiltIn::SubgroupGeMask:
    case BuiltIn::SubgroupGtMask:
    case BuiltIn::SubgroupLeMask:
    case BuiltIn::SubgroupLtMask: {
      Id mask = subgroupMask(b, kind);
      return isVector(m, type) ? mask : b.bitcast(type, b.slice(mask, 0, 2));
    }
    case BuiltIn::ClipDistance: return b.generate(type, [&](uint32_t i) { return b.load(addClipVarying(in, i)); });
    case BuiltIn::SampleMask: {
      Id mask = builtIn(b, kind);
      if (runsPerSample_) {  // Metal gives the whole pixel's
        Id ownBit = b.apply(Op::ShiftLeftLogical, {uintConstant(m, 1), builtIn(b, BuiltIn::SampleId)});
        mask = b.apply(Op::BitwiseAnd, {mask, ownBit});
      }
      return b.generate(type,
                        [&](uint32_t i) { return b.convert(partType(m, type), i == 0 ? mask : uintConstant(m, 0)); });
    }
    case BuiltIn::FragCoord:
      if (runsPerSample_) {  // Metal gives the pixel's centre
        Id position = builtIn(b, kind);
        Id corner = b.apply(Op::Floor, {b.slice(position, 0, 2)});
        return b.concatenate({b.apply(Op::FAdd, {corner, samplePosition()}), b.slice(position, 2, 2)});
      }
      [[fallthrough]];
    default: {
      Id parameter = parameterFor(kind, variable);
      return parameter == variable ? Id{} : b.slice(b.load(parameter), 0, componentCount(m, type));
    }
  }
}

void Stage::addBuiltInInput(Id variable, BuiltIn kind) {
  if (kind == BuiltIn::HelperInvocation) return;  // it changes, so each read asks
  Builder b = atEntry(m);
  Id value = computeInput(b, variable, kind);
  if (!value) return;
  makePrivate(m, variable);
  b.store(variable, copyByParts(b, storedType(m, variable), value));
}

// A fragment function cannot read [[clip_distance]], so each distance is a varying too.
void Stage::addClipDistances(Id variable) {
  uint32_t count = partCount(m, storedType(m, variable));
  if (count == 0) failAt(m, variable, "a number of clip distances that is not fixed cannot be written in MSL");
  Id planes = newGlobal(m, StorageClass::Output, arrayType(m, floatType(m), count), m.strings.intern("clip_distance"));
  addField(out, planes, "clip_distance");
  makePrivate(m, variable);
  for (uint32_t i = 0; i < count; ++i) {
    Id varying = addClipVarying(out, i);
    for (Builder b(m); Id exit : exitsOf(out)) {
      Id distance = b.before(exit).load(b.partAddress(variable, i));
      b.store(varying, distance);
      b.store(b.partAddress(planes, i), distance);
    }
  }
}

Id Stage::addClipVarying(Block& block, uint32_t index) {
  std::string name = "clip" + std::to_string(index);
  Id varying = newGlobal(m, storageAt(m, block.variable), floatType(m), m.strings.intern(name));
  addField(block, varying, fmt::format("user({})", name));
  return varying;
}

std::string Stage::depthAttribute() const {
  if (hasMode(m, entryPoint_, ExecutionMode::DepthGreater)) return "depth(greater)";
  return hasMode(m, entryPoint_, ExecutionMode::DepthLess) ? "depth(less)" : "depth(any)";
}

void Stage::addBuiltInOutput(Id variable, BuiltIn kind) {
  bool isTested = kind == BuiltIn::FragDepth || kind == BuiltIn::FragStencilRefEXT;
  if (isTested && hasMode(m, entryPoint_, ExecutionMode::EarlyFragmentTests)) return makePrivate(m, variable);

  if (kind == BuiltIn::PrimitiveShadingRateKHR) return makePrivate(m, variable);  // fragments are one pixel each

  const BuiltInRow& row = rowOf(m, kOutputs, kind, variable);
  prelude_.require(row.version, spv::nameOf(kind));
  std::string attributes = kind == BuiltIn::FragDepth ? depthAttribute() : std::string(row.attributes);
  if (kind == BuiltIn::Position && hasDecoration(m, variable, Decoration::Invariant)) {
    prelude_.require(21, "an invariant position");
    prelude_.needFlag("-fpreserve-invariance");
    attributes += ", invariant";
  }
  Id type = typeOf(m, row);
  Id field = storedType(m, variable) == type ? variable : newGlobal(m, StorageClass::Output, type, {});
  if (!m[field].name) m[field].name = nameOf(m, row);
  Block& block = blockFor(variable);
  addField(block, field, std::move(attributes));
  if (field == variable) return;
  makePrivate(m, variable);
  for (Builder b(m); Id exit : exitsOf(block)) {
    b.before(exit);
    b.store(field,
            b.convert(type, b.load(isArray(m, storedType(m, variable)) ? b.partAddress(variable, 0) : variable)));
  }
}

// From 2.3 on, discard_fragment() lets the invocation run on.
void Stage::returnOutputs() {
  if (model_ == ExecutionModel::MeshEXT) return;
  Id function = entryFunction(m, entryPoint_);
  if (!out.fields.empty()) m[function].type = storedType(m, out.variable);
  for (Builder b(m); Id block : m.children(function)) {
    Id exit = terminatorOf(m, block);
    if (m[exit].op != Op::Return && !endsInvocation(m[exit].op)) continue;
    b.before(exit);
    if (m[exit].op != Op::Return) b.emit(Op::DemoteToHelperInvocation, {});
    m.reshape(exit, Op::Return, {});
    if (!out.fields.empty()) m.setOperands(exit, {b.load(out.variable)});
  }
}

}  // namespace sheen::msl
