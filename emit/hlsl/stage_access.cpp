// Getting at stage variables, once their declarations have changed.
#include "emit/hlsl/stages.h"
#include "emit/lower/composites.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/call_graph.h"
#include "ir/decorations.h"
#include "ir/edit/blocks.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

// A fragment shader's are read through a function instead.
bool isInArrayOfStructs(const Module& m, Id address) {
  return hasDecoration(m, address, Decoration::PerVertexKHR) && stageOf(m) != spv::ExecutionModel::Fragment;
}

Id lowerVertexChain(Builder& b, Id id) {
  Module& m = b.m;
  Id variable = m[id].operand(0);
  clampConstantIndices(m, id);
  std::string_view array = storageAt(m, variable) == StorageClass::Input             ? kInput
                           : hasDecoration(m, variable, Decoration::PerPrimitiveEXT) ? kPrimitiveOutput
                                                                                     : kOutput;
  Id place = pointerType(m, storageAt(m, variable), partType(m, storedType(m, variable)));
  return b.chain(b.intrinsic(fmt::format("{}[$1].$0", array), place, m[id].operands().first(2)),
                 m[id].operands().subspan(2));
}

bool isMainsOwn(const Module& m, const Inst& inst) {
  using enum StorageClass;
  if (inst.op >= Op::EmitVertex && inst.op <= Op::ControlBarrier)
    return inst.op != Op::ControlBarrier || !hasWorkgroups(stageOf(m));
  if (inst.op == Op::SetMeshOutputsEXT || inst.op == Op::EmitMeshTasksEXT) return true;
  // These name no variable, but use the payload or the hit attributes.
  if (contains(std::array{Op::TraceNV, Op::ExecuteCallableNV, Op::IgnoreIntersectionKHR, Op::IgnoreIntersectionNV,
                          Op::TerminateRayKHR, Op::TerminateRayNV},
               inst.op))
    return true;
  return std::ranges::any_of(inst.operands(), [&](Id operand) {
    if (m[operand].op != Op::Variable) return false;
    StorageClass storage = storageAt(m, operand);
    bool isCopied = isRayStage(stageOf(m)) || stageOf(m) == spv::ExecutionModel::TessellationControl;
    return storage == Input || storage == Output ? !isCopied
                                                 : contains(std::array{IncomingRayPayloadKHR, IncomingCallableDataKHR,
                                                                       HitAttributeKHR, TaskPayloadWorkgroupEXT},
                                                            storage);
  });
}

}  // namespace

Id lowerStageAccess(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  Id address = inst.operand(0);
  Id declared = storedType(m, address);
  if (isArray(m, declared) && isInArrayOfStructs(m, address))
    return inst.op == Op::AccessChain ? lowerVertexChain(b, id) : accessByParts(b, id);
  if (inst.op == Op::AccessChain) return {};
  if (inst.op == Op::Store) {
    Id& value = inst.operands()[1];
    if (m.typeOf(value) == declared) return {};
    std::vector<Id> parts(componentCount(m, declared) - componentCount(m, m.typeOf(value)) + 1,
                          zeroConstant(m, scalarOf(m, declared)));
    parts[0] = value;
    value = parts.size() == 1 ? b.convert(declared, value) : b.concatenate(parts);
    return {};
  }
  return narrowRead(b, id);
}

bool interpolatesInputs(const Module& m) {
  return m.mayHaveAny({Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset});
}

IdMap<bool> findFunctionsBoundToMain(const Module& m) {
  using enum spv::ExecutionModel;
  IdMap<bool> isBound;
  // Elsewhere, other functions see a copy of the inputs, which cannot be interpolated or read at a vertex.
  auto isPerVertex = [&](Id global) { return hasDecoration(m, global, Decoration::PerVertexKHR); };
  if (contains(std::array{Vertex, Fragment, GLCompute}, stageOf(m)) && !interpolatesInputs(m) &&
      std::ranges::none_of(m.globals, isPerVertex))
    return isBound;
  for (Id function : m.functions) {
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::FunctionCall ? isBound.get(calleeOf(m[id])) : isMainsOwn(m, m[id])) isBound[function] = true;
    });
  }
  return isBound;
}

void markVertexArrays(Module& m) {
  storeOutputInitialisers(m);
  splitBuiltInBlocks(m);
  for (Id global : m.globals) {
    if (isStageVariable(m, global) && isArrayedOverVertices(m, global)) decorate(m, global, Decoration::PerVertexKHR);
  }
}

void wrapInStruct(Module& m, Id variable) {
  Id type = storedType(m, variable);
  if (isStruct(m, type)) return;
  m[variable].type = pointerType(m, storageAt(m, variable), newStruct(m, {newMember(m, type, "value")}, "Payload"));
  forEachInstruction(m, [&](Id id) {
    if (contains(std::array{Op::TraceRayKHR, Op::ExecuteCallableKHR, Op::EmitMeshTasksEXT}, m[id].op)) return;
    for (Id& operand : m[id].operands()) {
      if (operand == variable) operand = Builder(m).before(id).partAddress(variable, 0);
    }
  });
}

Id findOrAddStruct(Module& m, StorageClass storage, Id memberType) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  Id found;
  auto isCandidate = [&](Id global) { return m[global].op == Op::Variable && storageAt(m, global) == storage; };
  for (Id global : m.globals) {
    if (!isCandidate(global) || (found && !isUsed.get(global))) continue;
    if (isUsed.get(found)) refuse(m, global, fmt::format("a second {} variable", spv::nameOf(storage)));
    found = global;
  }
  removeGlobals(m, [&](Id global) { return isCandidate(global) && global != found; });
  if (!found) found = newGlobal(m, storage, memberType, m.strings.intern("unused"));
  wrapInStruct(m, found);
  return found;
}

Id addFunction(Module& m, std::string_view name) {
  Id function = m.functions.emplace_back(m.create(Op::Function, voidType(m), {}, {0}));
  m[function].name = m.strings.intern(name);
  Builder(m).atEnd(newBlock(m, function)).emit(Op::Return, {});
  return function;
}

}  // namespace sheen::hlsl
