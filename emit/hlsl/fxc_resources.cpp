#include "emit/hlsl/fxc.h"
#include "emit/hlsl/syntax.h"
#include "ir/analysis/memory.h"
#include "ir/edit/globals.h"
#include "ir/semantics.h"

namespace sheen::hlsl {
namespace {

bool isResourceArray(const Module& m, Id id) {
  return isGlobalVariable(m, id) && isResource(m, id) && isArray(m, storedType(m, id));
}

bool isOneWordFormat(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  return format == R32f || format == R32i || format == R32ui;
}

void checkInstruction(const Module& m, Id id, Requirements& needs) {
  const Inst& inst = m[id];
  if (inst.op == Op::ImageRead || inst.op == Op::ImageSparseRead) {
    ImageType image = imageType(m, m.typeOf(inst.operand(0)));
    if (isWritable(image) && !isOneWordFormat(image.format))
      needs.needModel(51, id, "reading a storage image that has not one 32-bit channel");
  }
  if (inst.op != Op::AccessChain || !isResourceArray(m, rootOf(m, id))) return;
  auto [root, indices] = accessPath(m, id);
  Id type = storedType(m, root);
  for (size_t i = 0; i < indices.size() && isArray(m, type); ++i, type = partType(m, type)) {
    if (m[indices[i]].parent) needs.needModel(51, id, "indexing an array of resources at run time");
  }
}

}  // namespace

void findNeedsAboveModel5(const Module& m, Requirements& needs) {
  if (isRasteriserOrdered(m)) needs.needModel(51, {}, "a fragment interlock");
  IdMap<bool> isUsed = findUsedGlobals(m);
  for (Id global : m.globals) {
    if (!isUsed.get(global) || !isResource(m, global) || m[global].op != Op::Variable) continue;
    if (sourceRegisterOf(m, global).value_or(SourceRegister{}).space != 0)
      needs.needModel(51, global, "a register space");
    if (elementCount(m, global) == 0) needs.needModel(51, global, "an array of resources of no fixed length");
    if (isResourceArray(m, global) && registerClass(m, global) == 'b')
      needs.needModel(51, global, "an array of uniform blocks");
  }
  forEachInstruction(m, [&](Id id) { checkInstruction(m, id, needs); });
}

}  // namespace sheen::hlsl
