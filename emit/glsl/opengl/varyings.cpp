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

namespace sheen::glsl {
namespace {

using spv::Decoration;

// A geometry shader's input and output at one location need the same name, which only blocks can have.
void nameByLocation(Module& m, const std::vector<Id>& varyings, bool inBlocks) {
  for (Id varying : varyings) {
    uint32_t location = decorationValue(m, varying, Decoration::Location).value_or(0);
    removeDecoration(m, varying, Decoration::Location);
    Name own =
        std::exchange(m[varying].name, m.strings.intern(inBlocks ? "value" : fmt::format("location_{}", location)));
    if (!inBlocks) continue;
    bool isPatch = hasDecoration(m, varying, Decoration::Patch);
    Id block = gatherIntoBlock(m, {varying}, fmt::format("{}_{}", isPatch ? "Patch" : "Location", location),
                               isArrayedOverVertices(m, varying));
    m[block].name = own ? own : m.strings.intern("varying");
  }
}

}  // namespace

void makeVaryingsLink(Module& m, const Prelude& prelude) {
  auto isVarying = [&](Id global) {
    return isStageVariable(m, global) && !builtInOf(m, global) && !facesHost(m, global);
  };
  splitStageStructs(m, [&](Id global) { return isVarying(global) && !isMatchedByName(m, global); });
  std::vector<Id> located;
  for (Id global : m.globals) {
    if (!isVarying(global) || isMatchedByName(m, global)) continue;
    located.push_back(global);
    // Both sides must agree, and a fragment shader has no choice.
    Id type = innermostElement(m, storedType(m, global));
    if (isInteger(m, type) || bitWidth(m, type) == 64) {
      if (!hasDecoration(m, global, Decoration::Patch)) decorate(m, global, Decoration::Flat);
    }
  }
  if (!prelude.has(feature::kVaryingLocations)) nameByLocation(m, located, !prelude.dialect.isEs());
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
