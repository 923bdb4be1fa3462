// A ray-tracing stage is a library with one export. What comes in is a parameter, and what goes out a static variable.
#include "emit/hlsl/operations.h"
#include "emit/hlsl/stages.h"
#include "emit/lower/stage_io.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using enum spv::ExecutionModel;
using spv::StorageClass;

// In the order of the execution models.
constexpr std::string_view kShaderKinds[] = {"raygeneration", "intersection", "anyhit",
                                             "closesthit",    "miss",         "callable"};

// Beside the push constants and the host values, for a local root signature to fill.
constexpr BindingPoint kShaderRecord{kOwnSet, 2};

void bindShaderRecord(Module& m, Id record) {
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::Store && rootOf(m, m[id].operand(0)) == record) refuse(m, id, "a write to the shader record");
  });
  changeStorage(m, record, StorageClass::Uniform);
  decorate(m, record, spv::Decoration::DescriptorSet, kShaderRecord.set);
  decorate(m, record, spv::Decoration::Binding, kShaderRecord.binding);
}

// NVIDIA's first extension names a payload by its location.
void adoptNvidiaOperation(Module& m, Id id) {
  Inst& inst = m[id];
  if (inst.op != Op::TraceNV && inst.op != Op::ExecuteCallableNV) return;
  bool traces = inst.op == Op::TraceNV;
  std::array storages = traces ? std::array{StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR}
                               : std::array{StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR};
  auto payload = std::ranges::find_if(m.globals, [&](Id global) {
    return m[global].op == Op::Variable && contains(storages, storageAt(m, global)) &&
           decorationValue(m, global, spv::Decoration::Location) == uniformBits(m, inst.operands().back());
  });
  if (payload == m.globals.end()) failAt(m, id, "no payload has the location that this call names");
  inst.operands().back() = *payload;
  m.reshape(id, traces ? Op::TraceRayKHR : Op::ExecuteCallableKHR, inst.operands());
}

Id lowerRayOperation(Builder& b, Id id, Id attributes, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  switch (inst.op) {
    case Op::TraceRayKHR: {
      requireRayHelper(needs);  // `:` is the character after 9
      b.intrinsic("TraceRay($0, $1, $2, $3, $4, $5, sheen_ray($6, $7, $8, $9), $:)", {}, inst.operands(), inst.op);
      return erased(m, id);
    }
    case Op::ExecuteCallableKHR: b.intrinsic("CallShader($*)", {}, inst.operands(), inst.op); return erased(m, id);
    case Op::ReportIntersectionKHR:
      if (!attributes) return {};
      return b.intrinsic("ReportHit($*)", inst.type, {inst.operand(0), inst.operand(1), attributes}, inst.op);
    case Op::Load:  // a reported hit changes it
      if (stageOf(m) == IntersectionKHR && builtInOf(m, inst.operand(0)) == spv::BuiltIn::RayTmaxKHR)
        m[id].flags.add(Flag::Pinned);
      return {};
    default: return {};
  }
}

}  // namespace

void prepareRayStage(Module& m, StageInterface& stage, Requirements& needs) {
  spv::ExecutionModel model = stageOf(m);
  stage.attributes = fmt::format("[shader(\"{}\")]\n", kShaderKinds[size_t(model) - size_t(RayGenerationKHR)]);
  if (needs.wasAskedFor(67)) needs.needFlag("-disable-payload-qualifiers");
  forEachInstruction(m, [&](Id id) { adoptNvidiaOperation(m, id); });
  if (model != RayGenerationKHR && model != IntersectionKHR) {
    StorageClass incoming =
        model == CallableKHR ? StorageClass::IncomingCallableDataKHR : StorageClass::IncomingRayPayloadKHR;
    stage.parameters.push_back({"inout ", findOrAddStruct(m, incoming, uintType(m))});
  }
  Id attributes;
  if (model == IntersectionKHR || model == AnyHitKHR || model == ClosestHitKHR) {
    attributes = findOrAddStruct(m, StorageClass::HitAttributeKHR, vectorType(m, floatType(m), 2));
    model == IntersectionKHR ? makePrivate(m, attributes) : stage.parameters.push_back({"", attributes});
  }
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable) continue;
    StorageClass storage = storageAt(m, global);
    if (storage == StorageClass::ShaderRecordBufferKHR) bindShaderRecord(m, global);
    if (storage != StorageClass::RayPayloadKHR && storage != StorageClass::CallableDataKHR) continue;
    wrapInStruct(m, global);
    makePrivate(m, global);
  }
  rewriteModule(m, [&](Builder& b, Id id) { return lowerRayOperation(b, id, attributes, needs); });
}

}  // namespace sheen::hlsl
