#include "emit/lower/opengl_source.h"

#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

bool isUnlocated(const Module& m, Id id) { return !hasDecoration(m, id, Decoration::Location) && !builtInOf(m, id); }

}  // namespace

bool isMatchedByName(const Module& m, Id global) {
  if (!isGlobalVariable(m, global)) return false;
  Id type = innermostElement(m, storedType(m, global));
  if (isStageVariable(m, global))
    return isUnlocated(m, global) &&
           (!isStruct(m, type) || partCount(m, type) == 0 || isUnlocated(m, members(m, type)[0]));
  StorageClass storage = storageAt(m, global);
  return !hasDecoration(m, global, Decoration::DescriptorSet) &&
         (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
          storage == StorageClass::StorageBuffer);
}

void reverseTessellationOrder(Module& m) {
  using enum spv::ExecutionMode;
  for (Id mode : m.children(m.entryPoints[0])) {
    spv::ExecutionMode kind = modeKind(m, mode);
    if (kind == VertexOrderCw || kind == VertexOrderCcw)
      m[mode].literals()[0] = uint32_t(kind == VertexOrderCw ? VertexOrderCcw : VertexOrderCw);
  }
}

}  // namespace sheen
