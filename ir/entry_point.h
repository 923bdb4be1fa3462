// An execution mode is a child of its entry point, and its first literal is its kind.
// The workgroup size is always LocalSizeId, however the input gave it.
#pragma once

#include "ir/module.h"

namespace sheen {

inline Id entryFunction(const Module& m, Id entryPoint) { return m[entryPoint].operand(0); }
inline spv::ExecutionModel stageOf(const Module& m, Id entryPoint) {
  return spv::ExecutionModel(m[entryPoint].literal(0));
}
inline spv::ExecutionMode modeKind(const Module& m, Id mode) { return spv::ExecutionMode(m[mode].literal(0)); }

inline Id findMode(const Module& m, Id entryPoint, spv::ExecutionMode kind) {
  for (Id mode : m.children(entryPoint)) {
    if (modeKind(m, mode) == kind) return mode;
  }
  return {};
}

inline bool hasMode(const Module& m, Id entryPoint, spv::ExecutionMode kind) {
  return bool(findMode(m, entryPoint, kind));
}

// Three constants or specialisation constants; empty for a stage without workgroups.
inline Ids workgroupSize(const Module& m, Id entryPoint) {
  return m[findMode(m, entryPoint, spv::ExecutionMode::LocalSizeId)].operands();
}

}  // namespace sheen
