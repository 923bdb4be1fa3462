// Which resources are declared, at which units, and under which names.
#include "emit/glsl/block_layout.h"
#include "emit/glsl/limits.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/lower/composites.h"
#include "emit/lower/opengl_source.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

SlotClass classOf(const Module& m, Id resource, const GlOptions& options) {
  if (isPlainBlock(m, resource, options)) return SlotClass::Uniform;
  if (storageAt(m, resource) == StorageClass::StorageBuffer) return SlotClass::StorageBlock;
  if (isBufferBlock(m, resource)) return SlotClass::UniformBlock;
  Op kind = m[innermostElement(m, storedType(m, resource))].op;
  return kind == Op::TypeImage          ? SlotClass::ImageUnit
         : kind == Op::TypeSampledImage ? SlotClass::TextureUnit
                                        : SlotClass::Uniform;
}

// An array whose length is a macro is taken at its default.
uint32_t unitCount(const Module& m, Id type) {
  if (!isArray(m, type)) return 1;
  return uint32_t(std::min<uint64_t>(INT32_MAX, uint64_t{defaultLength(m, type)} * unitCount(m, partType(m, type))));
}

// A program's stages share one namespace, in which equal names must mean equal declarations.
std::string_view suffixOf(spv::ExecutionModel stage) {
  switch (stage) {
    case spv::ExecutionModel::Vertex: return "_vert";
    case spv::ExecutionModel::TessellationControl: return "_tesc";
    case spv::ExecutionModel::TessellationEvaluation: return "_tese";
    case spv::ExecutionModel::Geometry: return "_geom";
    default: return "";
  }
}

void nameForStage(Module& m, Id resource, IdMap<bool>& isNamed) {
  std::string_view suffix = suffixOf(stageOf(m, m.entryPoints[0]));
  Id type = innermostElement(m, storedType(m, resource));
  // The members of a block without an instance name would be in that namespace too.
  if (isStruct(m, type) && !suffix.empty() && !m[resource].name) m[resource].name = m.strings.intern("block");
  Id named = isStruct(m, type) ? type : resource;
  if (std::exchange(isNamed[named], true)) return;
  std::string name(m[named].name ? m.nameOf(named) : isStruct(m, type) ? "Block" : "resource");
  m[named].name = m.strings.intern(name.append(suffix));
}

struct StageLimit {
  SlotClass kind;
  uint64_t most;
  std::string_view what;
};

// What common drivers allow in one stage. The specifications promise less.
constexpr StageLimit kStageLimits[] = {{SlotClass::UniformBlock, 14, "uniform blocks"},
                                       {SlotClass::StorageBlock, 16, "storage blocks"},
                                       {SlotClass::TextureUnit, 32, "textures"}};

// A driver counts unused blocks too, so those are the first to go.
void keepWithin(Module& m, std::vector<SlotRequest>& requests, const StageLimit& limit) {
  auto total = [&] {
    uint64_t sum = 0;
    for (const SlotRequest& request : requests) sum += request.kind == limit.kind ? request.count : 0;
    return sum;
  };
  if (total() <= limit.most) return;
  IdMap<bool> isUsed = findUsedGlobals(m);
  IdMap<bool> isDropped;
  std::erase_if(requests, [&](const SlotRequest& request) {
    return isDropped[request.variable] = request.kind == limit.kind && !isUsed[request.variable];
  });
  removeGlobals(m, [&](Id global) { return isDropped.get(global); });
  if (total() > limit.most) {
    fail("the shader uses {} {}, and many OpenGL drivers allow a stage only {}; --rare-features lifts this limit",
         total(), limit.what, limit.most);
  }
}

void requireThroughout(const Module& m, Id id, Prelude& prelude) {
  requireForDeclaration(m, id, prelude);
  if (m[id].type) return requireThroughout(m, m.typeOf(id), prelude);
  for (Id part : m[id].operands()) requireThroughout(m, part, prelude);
}

bool fits(const Module& m, Id variable, Prelude trial) {
  try {
    requireThroughout(m, variable, trial);
    return trial.isSatisfied();
  } catch (const CompileError&) {
    return false;
  }
}

}  // namespace

void dropUnusedMisfits(Module& m, const Prelude& prelude) {
  IdMap<bool> isKept = findUsedGlobals(m);
  for (Id global : m.globals) {
    if (isKept[global]) continue;
    isKept[global] = !isGlobalVariable(m, global) || (!builtInOf(m, global) && fits(m, global, prelude.afresh()));
  }
  removeGlobals(m, [&](Id global) { return !isKept[global]; });
}

bool isPlainBlock(const Module& m, Id variable, const GlOptions& options) {
  if (!isBufferBlock(m, variable) || storageAt(m, variable) == StorageClass::StorageBuffer) return false;
  return options.hasPlainUniforms || bindingPointOf(m, variable) == kHostValues;
}

void assignUnits(Module& m, EmitContext& context, const IdMap<Pair>& pairs) {
  std::vector<SlotRequest> requests;
  for (Id global : m.globals) {
    if (!isResource(m, global)) continue;
    auto [texture, sampler] = pairs.get(global);
    requests.push_back(
        {global, classOf(m, global, context.options.gl), unitCount(m, storedType(m, global)), false, texture, sampler});
  }
  for (const StageLimit& limit : kStageLimits) {
    if (!context.options.gl.usesRareFeatures) keepWithin(m, requests, limit);
  }
  IdMap<bool> isNamed;
  for (const auto& [variable, slot, isMoved, isTable] : context.slots.placeInUnits(m, requests)) {
    bool keepsName = isMatchedByName(m, variable);
    if (!keepsName && bindingPointOf(m, variable) != kHostValues) nameForStage(m, variable, isNamed);
    if (slot.kind != SlotClass::Uniform && (isMoved || !keepsName))
      decorate(m, variable, Decoration::Binding, slot.index);
  }
}

}  // namespace sheen::glsl
