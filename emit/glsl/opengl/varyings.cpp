// Vulkan matches varyings by location alone. OpenGL also wants the names of blocks, structs and members to agree, and
// before GLSL 4.10 and ES 3.1 it has nothing but names.
#include <fmt/core.h>

#include "emit/glsl/opengl/passes.h"
#include "emit/lower/globals.h"
#include "emit/lower/opengl_source.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;

void wrapInBlock(Module& m, Id varying, uint32_t location) {
  Name own = std::exchange(m[varying].name, m.strings.intern("value"));
  std::string_view kind = hasDecoration(m, varying, Decoration::Patch) ? "Patch" : "Location";
  Id block = gatherIntoBlock(m, {varying}, fmt::format("{}_{}", kind, location), isArrayedOverVertices(m, varying));
  m[block].name = own ? own : m.strings.intern("varying");
}

// ES has no arrays in a control point, unless a block is around them.
bool isArrayInControlPoint(const Module& m, Id varying) {
  bool isInput = storageAt(m, varying) == spv::StorageClass::Input;
  auto stage = isInput ? spv::ExecutionModel::TessellationEvaluation : spv::ExecutionModel::TessellationControl;
  return stageOf(m, m.entryPoints[0]) == stage && isArrayedOverVertices(m, varying) &&
         isArray(m, partType(m, storedType(m, varying)));
}

// OpenGL source may have blocks where the version has none. Both stages then name each member after its block.
void dissolveNamedBlocks(Module& m) {
  splitStageStructs(m, [&](Id variable) {
    Id block = innermostElement(m, storedType(m, variable));
    if (!isMatchedByName(m, variable) || !hasDecoration(m, block, Decoration::Block)) return false;
    for (Id member : members(m, block))
      m[member].name = m.strings.intern(fmt::format("{}_{}", m.nameOf(block), m.nameOf(member)));
    return true;
  });
}

void adapt(Module& m, Id varying, Prelude& prelude) {
  Id type = storedType(m, varying);
  if (isArrayedOverVertices(m, varying)) type = partType(m, type);
  if (isArray(m, type) && isArray(m, partType(m, type))) prelude.require(feature::kNestedVaryings, varying);
  // Both sides must agree, and a fragment shader has no choice. Only an empty struct is left, and it prints an int.
  type = innermostElement(m, type);
  bool isFlat = isStruct(m, type) || isInteger(m, type) || bitWidth(m, type) == 64;
  if (isFlat && !hasDecoration(m, varying, Decoration::Patch)) decorate(m, varying, Decoration::Flat);

  uint32_t location = decorationValue(m, varying, Decoration::Location).value_or(0);
  if (prelude.has(feature::kVaryingLocations)) {
    if (prelude.dialect.isEs() && isArrayInControlPoint(m, varying)) wrapInBlock(m, varying, location);
    return;
  }
  removeDecoration(m, varying, Decoration::Location);
  // A geometry shader's input and output at one location need the same name, which only blocks can have.
  if (!prelude.dialect.isEs()) return wrapInBlock(m, varying, location);
  m[varying].name = m.strings.intern(fmt::format("location_{}", location));
}

}  // namespace

void makeVaryingsLink(Module& m, Prelude& prelude) {
  auto isLocated = [&](Id global) {
    return isStageVariable(m, global) && !builtInOf(m, global) && !facesHost(m, global) && !isMatchedByName(m, global);
  };
  splitStageStructs(m, isLocated);
  if (!prelude.has(feature::kVaryingBlocks)) dissolveNamedBlocks(m);
  for (Id global : Ids(m.globals).copy()) {
    if (isLocated(global)) adapt(m, global, prelude);
  }
}

void supplyDrawParameters(Module& m, const Prelude& prelude, HostValues& host) {
  using enum spv::BuiltIn;
  auto parameter = [&](Builder& b, spv::BuiltIn builtIn) {
    if (prelude.has(feature::kDrawParameters)) return b.load(builtInInput(m, builtIn, intType(m)));
    return host.read(b, builtIn == BaseVertex     ? HostValue::BaseVertex
                        : builtIn == BaseInstance ? HostValue::BaseInstance
                                                  : HostValue::DrawIndex);
  };
  auto isSupplied = [&](Id variable) {
    std::optional<spv::BuiltIn> builtIn = builtInOf(m, variable);
    return builtIn == InstanceIndex ||
           (builtIn >= BaseVertex && builtIn <= DrawIndex && !prelude.has(feature::kDrawParameters));
  };
  for (Id global : m.globals) {
    if (builtInOf(m, global) == VertexIndex) decorate(m, global, Decoration::BuiltIn, uint32_t(VertexId));
  }
  if (std::ranges::none_of(m.globals, isSupplied)) return;
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    if (m[id].op != Op::Load || !isSupplied(m[id].operand(0))) return {};
    spv::BuiltIn builtIn = builtInOf(m, m[id].operand(0)).value_or(InstanceIndex);
    if (builtIn != InstanceIndex) return b.bitcast(m.typeOf(id), parameter(b, builtIn));
    Id instance = b.load(builtInInput(m, InstanceId, intType(m)));
    if (host.isAdded(HostValue::BaseInstance))
      instance = b.apply(Op::IAdd, {instance, b.bitcast(intType(m), parameter(b, BaseInstance))});
    return b.bitcast(m.typeOf(id), instance);
  });
  removeGlobals(m, isSupplied);
}

}  // namespace sheen::glsl
