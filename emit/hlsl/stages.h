// What is particular to the stages besides vertex, fragment and compute.
#pragma once

#include "emit/hlsl/stage_interface.h"
#include "ir/entry_point.h"

namespace sheen::hlsl {

inline spv::ExecutionModel stageOf(const Module& m) { return stageOf(m, m.entryPoints[0]); }
inline Id mainOf(const Module& m) { return entryFunction(m, m.entryPoints[0]); }

inline bool isRayStage(spv::ExecutionModel stage) {
  return stage >= spv::ExecutionModel::RayGenerationKHR && stage <= spv::ExecutionModel::CallableKHR;
}

inline bool hasWorkgroups(spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  return stage == GLCompute || stage == MeshEXT || stage == TaskEXT;
}

// The number that an execution mode holds, or 0.
inline uint32_t modeValue(const Module& m, spv::ExecutionMode kind) {
  const Inst& mode = m[findMode(m, m.entryPoints[0], kind)];
  return mode.literalCount() > 1 ? mode.literal(1) : 0;
}

// Each `prepare` runs before the inputs and outputs are flattened, and each `finish` once they have their fields.

// geometry.cpp
void prepareGeometry(Module& m, StageInterface& stage);
void finishGeometry(Module& m, StageInterface& stage);

// tessellation.cpp
void prepareTessellation(Module& m, StageInterface& stage, const EmitOptions& options);

// hull.cpp: makes the control points' function main, and returns the patch constant function.
Id splitHull(Module& m, uint32_t outputVertices);

// mesh.cpp
void prepareMesh(Module& m, StageInterface& stage);
void finishMesh(Module& m, StageInterface& stage);
void prepareTask(Module& m);

// ray_stages.cpp
void prepareRayStage(Module& m, StageInterface& stage, Requirements& needs);

// stage_access.cpp
// Decorates the arrays over vertices or primitives PerVertexKHR, with a variable for each of their built-ins.
void markVertexArrays(Module& m);
// Gives the variable a struct around its value, if it holds anything else. An op that takes a payload keeps the whole.
void wrapInStruct(Module& m, Id variable);
// The variable of this storage class that is used, or else any, or else a new one.
Id findOrAddStruct(Module& m, spv::StorageClass storage, Id memberType);
// A function of one block, which returns. It is listed last.
Id addFunction(Module& m, std::string_view name);

}  // namespace sheen::hlsl
