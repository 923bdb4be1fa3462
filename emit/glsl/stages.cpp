#include "emit/glsl/stages.h"

#include "emit/lower/opengl_source.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/opt/passes.h"

namespace sheen::glsl {
namespace {

using spv::StorageClass;
using enum spv::ExecutionModel;

bool usesNvRayTracing(const Module& m) { return contains(m.header.capabilities, spv::Capability::RayTracingNV); }

bool isInvocationId(const Module& m, Id value) {
  while (m[value].op == Op::Bitcast || m[value].op == Op::CopyObject) value = m[value].operand(0);
  return m[value].op == Op::Load && builtInOf(m, m[value].operand(0)) == spv::BuiltIn::InvocationId;
}

bool isControlPoints(const Module& m, Id root) {
  return isStageVariable(m, root) && storageAt(m, root) == StorageClass::Output && isArrayedOverVertices(m, root);
}

// Every invocation runs the initialisers, so none may go on before all have.
void storeControlInitialisers(Module& m, Id invocation) {
  Builder b = atEntry(m);
  bool hasStored = false;
  for (Id global : m.globals) {
    if (!isStageVariable(m, global) || m[global].operandCount() == 0) continue;
    Id value = m[global].operand(0);
    m.setOperands(global, {});
    hasStored = true;
    if (!isControlPoints(m, global)) {
      b.store(global, value);
    } else if (m[value].op == Op::ConstantNull) {
      b.store(b.chain(global, {invocation}), constantPart(m, value, 0));
    } else {
      Id table = b.variable(m.typeOf(value), m.strings.intern("initial"));
      b.store(table, value);
      b.store(b.chain(global, {invocation}), b.load(b.chain(table, {invocation})));
    }
  }
  Id workgroup = uintConstant(m, uint32_t(spv::Scope::Workgroup));
  if (hasStored) b.emit(Op::ControlBarrier, {}, {workgroup, workgroup, uintConstant(m, 0)});
}

// The first store to a control point whose index is not plainly the invocation's, or none.
Id rewriteControlStores(Module& m, Id invocation) {
  Id unclear;
  Builder b(m);
  forEachInstruction(m, [&](Id id) {
    if (m[id].op != Op::Store || !isControlPoints(m, rootOf(m, m[id].operand(0)))) return;
    auto [root, indices] = accessPath(m, m[id].operand(0));
    if (!indices.empty() && (indices[0] == invocation || isInvocationId(m, indices[0]))) {
      indices[0] = invocation;
      m[id].operands()[0] = b.before(id).chain(root, indices);
    } else if (!unclear) {
      unclear = id;
    }
  });
  return unclear;
}

Id callWithUnsigned(Builder& b, Id id, std::string_view name) {
  Module& m = b.m;
  Ids operands = m[id].operands();
  std::vector<Id> arguments;
  for (Id operand : operands) {
    Id type = m.typeOf(operand);
    arguments.push_back(isInteger(m, type) ? b.convert(uintType(m), operand) : operand);
  }
  // The last operand of a trace or call is its payload, or with NV's extension the payload's location.
  Op op = m[id].op;
  if (op == Op::TraceNV || op == Op::ExecuteCallableNV) arguments.back() = b.convert(intType(m), operands.back());
  if (op == Op::TraceRayKHR || op == Op::ExecuteCallableKHR) {
    std::optional<uint32_t> location = decorationValue(m, operands.back(), spv::Decoration::Location);
    if (!location) failAt(m, id, "a payload that is not a whole payload variable cannot be written in GLSL");
    arguments.back() = intConstant(m, int32_t(*location));
  }
  return b.intrinsic(std::string(name) + "($*)", m.typeOf(id), arguments, op);
}

}  // namespace

void requireStage(const Module& m, Prelude& prelude) {
  switch (spv::ExecutionModel stage = stageOf(m, m.entryPoints[0])) {
    case Vertex:
    case Fragment: return;
    case GLCompute: return prelude.require(feature::kCompute);
    case Geometry: return prelude.require(feature::kGeometry);
    case TessellationControl:
    case TessellationEvaluation: return prelude.require(feature::kTessellation);
    case TaskEXT:
    case MeshEXT: return prelude.require(feature::kMesh);
    default:
      if (stage < RayGenerationKHR || stage > CallableKHR)
        fail("the {} stage cannot be written in GLSL", spv::nameOf(stage));
      prelude.require(usesNvRayTracing(m) ? feature::kRayTracingNv : feature::kRayTracing);
  }
}

void indexControlPointsByInvocation(Module& m) {
  if (stageOf(m, m.entryPoints[0]) != TessellationControl) return;
  // Outside any block, it is spelled out at every use.
  Id invocation =
      m.create(Op::Intrinsic, intType(m), {}, {m.strings.intern("gl_InvocationID").index, uint32_t(Op::CopyObject)});
  if (rewriteControlStores(m, invocation)) {
    inlineCalls(m, [](Id) { return true; });
    localisePrivateGlobals(m);
    splitAggregates(m);
    promoteVariables(m);
    cleanUpControlFlow(m);
    if (Id store = rewriteControlStores(m, invocation))
      failAt(m, store, "a store to another invocation's control point cannot be written in GLSL");
  }
  storeControlInitialisers(m, invocation);
}

void flattenHostVaryings(Module& m, Dialect dialect) {
  flattenStageVariables(m, [&](Id variable) {
    if (!facesHost(m, variable) || isMatchedByName(m, variable)) return false;
    Id type = storedType(m, variable);
    Id element = innermostElement(m, type);
    bool isOutput = storageAt(m, variable) == StorageClass::Output;
    return isStruct(m, element) || (isOutput && isMatrix(m, element)) || (dialect.isEs() && type != element);
  });
}

void locateRayPayloads(Module& m) {
  if (!contains(m.header.capabilities, spv::Capability::RayTracingKHR)) return;
  uint32_t payloads = 0;
  uint32_t callables = 0;
  for (Id global : m.globals) {
    StorageClass storage = m[global].op == Op::Variable ? storageAt(m, global) : StorageClass::Private;
    if (storage == StorageClass::RayPayloadKHR || storage == StorageClass::IncomingRayPayloadKHR)
      decorate(m, global, spv::Decoration::Location, payloads++);
    if (storage == StorageClass::CallableDataKHR || storage == StorageClass::IncomingCallableDataKHR)
      decorate(m, global, spv::Decoration::Location, callables++);
  }
}

std::string rayTracingName(const Module& m, std::string_view name) {
  return usesNvRayTracing(m) ? std::string(name.substr(0, name.size() - 3)) + "NV" : std::string(name);
}

Id lowerStageOperation(Builder& b, Id id, Prelude& prelude) {
  Inst& inst = b.m[id];
  switch (inst.op) {
    case Op::EmitStreamVertex:
    case Op::EndStreamPrimitive:
      if (isNumber(b.m, inst.operand(0), 0) && !prelude.has(feature::kStreams))
        return b.emit(inst.op == Op::EmitStreamVertex ? Op::EmitVertex : Op::EndPrimitive, {});
      prelude.require(feature::kStreams, id);
      inst.operands()[0] = b.convert(intType(b.m), inst.operand(0));
      return {};
    case Op::EmitMeshTasksEXT:
      for (Id& count : inst.operands().first(3)) count = b.convert(uintType(b.m), count);
      return {};
    case Op::SetMeshOutputsEXT: return callWithUnsigned(b, id, "SetMeshOutputsEXT");
    case Op::TraceNV: return callWithUnsigned(b, id, "traceNV");
    case Op::TraceRayKHR: return callWithUnsigned(b, id, "traceRayEXT");
    case Op::ExecuteCallableNV: return callWithUnsigned(b, id, "executeCallableNV");
    case Op::ExecuteCallableKHR: return callWithUnsigned(b, id, "executeCallableEXT");
    case Op::ReportIntersectionKHR: return callWithUnsigned(b, id, rayTracingName(b.m, "reportIntersectionEXT"));
    default: return {};
  }
}

}  // namespace sheen::glsl
