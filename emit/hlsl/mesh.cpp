// Mesh and amplification shaders.
#include <bit>

#include "emit/hlsl/stages.h"
#include "emit/lower/composites.h"
#include "emit/lower/stage_io.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using enum spv::ExecutionMode;
using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

constexpr uint32_t kMostElements = 256;

uint32_t elementCount(const Module& m, spv::ExecutionMode mode) {
  if (modeValue(m, mode) > kMostElements) refuse(m, {}, "a mesh of over 256 vertices or primitives");
  return std::max(1U, modeValue(m, mode));
}

bool makesLines(const Module& m) { return hasMode(m, m.entryPoints[0], OutputLinesEXT); }

bool accessesOutput(const Module& m, const Inst& inst) {
  return (inst.op == Op::Load || inst.op == Op::Store) && storageAt(m, inst.operand(0)) == StorageClass::Output;
}

// What DXIL's validator asks.
void checkOutputs(Module& m) {
  IdMap<uint32_t> written;  // a bit for each component
  Cfg cfg(m);
  cfg.analyse(mainOf(m));
  Id counts;
  forEachInstruction(m, mainOf(m), [&](Id id) {
    if (m[id].op == Op::SetMeshOutputsEXT && counts) {
      if (!std::ranges::equal(m[id].operands(), m[counts].operands()) || !cfg.dominates(m[counts].parent, m[id].parent))
        refuse(m, id, "setting a mesh's size in more than one place");
      m.unlink(id);
    } else if (m[id].op == Op::SetMeshOutputsEXT) {
      counts = id;
    }
    if (!accessesOutput(m, m[id])) return;
    if (m[id].op == Op::Load) refuse(m, id, "reading a mesh shader's output");
    if (!counts || !cfg.dominates(m[counts].parent, m[id].parent))
      refuse(m, id, "a mesh output that may be written before the mesh's size is set");
    auto [root, indices] = accessPath(m, m[id].operand(0));
    written[root] |=
        indices.size() > 1 && m[indices[1]].op == Op::Constant ? 1U << (m[indices[1]].literal(0) & 31) : ~0U;
  });
  bool hasPosition = false;
  for (Id global : m.globals) {
    std::optional<BuiltIn> builtIn = builtInOf(m, global);
    if (written.get(global) == 0 ||
        (builtIn != BuiltIn::Position && builtIn != BuiltIn::ClipDistance && builtIn != BuiltIn::CullDistance))
      continue;
    hasPosition |= builtIn == BuiltIn::Position;
    if (uint32_t(std::countr_one(written[global])) < partCount(m, partType(m, storedType(m, global))))
      refuse(m, global, fmt::format("a mesh shader that writes only part of {}", spv::nameOf(*builtIn)));
  }
  if (!hasPosition) refuse(m, {}, "a mesh shader that writes no position");
}

// It is a parameter of its own, whose elements must be stored whole.
Id takeIndices(Module& m) {
  auto found = std::ranges::find_if(m.globals, [&](Id global) {
    return builtInOf(m, global) ==
           (makesLines(m) ? BuiltIn::PrimitiveLineIndicesEXT : BuiltIn::PrimitiveTriangleIndicesEXT);
  });
  Id indices = found != m.globals.end() ? *found : m.create(Op::Variable);
  removeGlobals(m, [&](Id global) { return global == indices; });
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    if (m[id].op != Op::Store || rootOf(m, m[id].operand(0)) != indices) return {};
    if (isScalar(m, m.typeOf(m[id].operand(1)))) refuse(m, id, "storing one index of a primitive alone");
    return m[id].operand(0) == indices ? accessByParts(b, id) : Id{};
  });
  Id element = vectorType(m, uintType(m), makesLines(m) ? 2 : 3);
  m[indices].type = pointerType(m, StorageClass::Output, arrayType(m, element, elementCount(m, OutputPrimitivesEXT)));
  m[indices].name = m.strings.intern("primitiveIndices");
  m[indices].decorations = {};
  return indices;
}

bool hasPayload(const Module& m) {
  return std::ranges::any_of(m.globals, [&](Id global) {
    return m[global].op == Op::Variable && storageAt(m, global) == StorageClass::TaskPayloadWorkgroupEXT;
  });
}

}  // namespace

void prepareMesh(Module& m, StageInterface& stage) {
  if (hasMode(m, m.entryPoints[0], OutputPoints)) refuse(m, {}, "a mesh of points");
  markVertexArrays(m);
  checkOutputs(m);
  stage.parameters.push_back({"out indices ", takeIndices(m)});
  if (hasPayload(m))
    stage.parameters.push_back({"in payload ", findOrAddStruct(m, StorageClass::TaskPayloadWorkgroupEXT, uintType(m))});
  for (Id global : m.globals) {
    using enum BuiltIn;
    if (contains(std::array{PrimitiveId, Layer, ViewportIndex, CullPrimitiveEXT, PrimitiveShadingRateKHR},
                 builtInOf(m, global).value_or(Position)))
      decorate(m, global, Decoration::PerPrimitiveEXT);
  }
}

void finishMesh(Module& m, StageInterface& stage) {
  stage.attributes = fmt::format("[outputtopology(\"{}\")]\n", makesLines(m) ? "line" : "triangle");
  stage.signatureParameters =
      fmt::format("{}out vertices StageOutput output[{}]", stage.inputs.fields.empty() ? "" : "StageInput input, ",
                  elementCount(m, OutputVertices));
  if (!stage.perPrimitive.fields.empty())
    stage.signatureParameters +=
        fmt::format(", out primitives PrimitiveOutput primitiveOutput[{}]", elementCount(m, OutputPrimitivesEXT));
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    if (m[id].op != Op::SetMeshOutputsEXT) return {};
    b.intrinsic("SetMeshOutputCounts($*)", {}, m[id].operands(), m[id].op);
    return erased(m, id);
  });
}

// DispatchMesh must stand once, where every path ends. So the shader's exits leave their counts to a new main.
void prepareTask(Module& m) {
  Id payload = findOrAddStruct(m, StorageClass::TaskPayloadWorkgroupEXT, uintType(m));
  changeStorage(m, payload, StorageClass::Workgroup);
  Id body = mainOf(m);
  m[body].name = m.strings.intern("task");
  Id counts = newGlobal(m, StorageClass::Private, vectorType(m, uintType(m), 3), m.strings.intern("meshGroups"));
  Builder b(m);
  forEachInstruction(m, body, [&](Id id) {
    if (m[id].op != Op::EmitMeshTasksEXT) return;
    b.before(id).store(counts, b.generate(storedType(m, counts),
                                          [&](uint32_t i) { return b.convert(uintType(m), m[id].operand(i)); }));
    m.reshape(id, Op::Return, {});
  });
  Id main = m[m.entryPoints[0]].operands()[0] = addFunction(m, "main");
  b.beforeTerminator(m.first(main)).emit(Op::FunctionCall, voidType(m), {body});
  b.intrinsic("DispatchMesh($0.x, $0.y, $0.z, $1)", {}, {counts, payload}, Op::ControlBarrier);
}

}  // namespace sheen::hlsl
