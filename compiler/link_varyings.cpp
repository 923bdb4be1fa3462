#include "compiler/link_varyings.h"

#include <map>

#include "emit/lower/composites.h"
#include "emit/lower/opengl_source.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/opt/passes.h"
#include "ir/semantics.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr Decoration kInterpolation[] = {Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid,
                                         Decoration::Sample};

// A scalar or vector of a varying.
struct Leaf {
  Id variable;
  Id owner;  // what can have its qualifiers: the variable, or a member of its block
  Id type;
};

struct Place {
  uint32_t location = 0;
  uint32_t component = 0;

  friend auto operator<=>(Place, Place) = default;
};

std::vector<Id> varyingsOf(const Module& m, StorageClass storage) {
  std::vector<Id> varyings;
  for (Id global : m.globals) {
    if (!isStageVariable(m, global) || storageAt(m, global) != storage || builtInOf(m, global)) continue;
    Id type = innermostElement(m, storedType(m, global));
    if (!isStruct(m, type) || partCount(m, type) == 0 || !builtInOf(m, members(m, type)[0])) varyings.push_back(global);
  }
  return varyings;
}

Id locatedType(const Module& m, Id variable) {
  return isArrayedOverVertices(m, variable) ? partType(m, storedType(m, variable)) : storedType(m, variable);
}

class Interface {
 public:
  Module& m;
  std::vector<Id> variables;
  std::map<Place, Leaf> leaves;

  Interface(Module& module, StorageClass storage) : m(module), variables(varyingsOf(m, storage)) {}

  void findLeaves() {
    for (Id variable : variables) {
      uint32_t location = decorationValue(m, variable, Decoration::Location).value_or(0);
      addLeaves({variable, variable, locatedType(m, variable)}, location);
    }
  }

  bool has(const Leaf& leaf, Decoration kind) const {
    return hasDecoration(m, leaf.variable, kind) || hasDecoration(m, leaf.owner, kind);
  }

  // Equal for leaves that match.
  std::string describe(const Leaf& leaf) const {
    std::string text = has(leaf, Decoration::Patch)             ? "per-patch "
                       : has(leaf, Decoration::PerPrimitiveEXT) ? "per-primitive "
                                                                : "";
    text += isFloat(m, leaf.type) ? "float" : isSigned(m, leaf.type) ? "int" : "uint";
    if (bitWidth(m, leaf.type) != 32) text += fmt::format("{}_t", bitWidth(m, leaf.type));
    return isVector(m, leaf.type) ? text + std::to_string(componentCount(m, leaf.type)) : text;
  }

 private:
  void addLeaves(Leaf whole, uint32_t& location) {
    if (!isAggregate(m, whole.type) && !isMatrix(m, whole.type)) {
      leaves.try_emplace({location, decorationValue(m, whole.owner, Decoration::Component).value_or(0)}, whole);
      location += locationCount(m, whole.type);
      return;
    }
    for (uint32_t i = 0; i < (isArray(m, whole.type) ? defaultLength(m, whole.type) : partCount(m, whole.type)); ++i) {
      Id member = isStruct(m, whole.type) ? members(m, whole.type)[i] : Id{};
      location = decorationValue(m, member, Decoration::Location).value_or(location);
      Id owner = hasDecoration(m, whole.type, Decoration::Block) ? member : whole.owner;
      addLeaves({whole.variable, owner, partType(m, whole.type, i)}, location);
    }
  }
};

// Vulkan lets a vector take the first components of a wider output, unless it is part of something. Other APIs do not.
bool canWiden(const Module& m, const Leaf& input, uint32_t components) {
  return input.type == locatedType(m, input.variable) && componentCount(m, input.type) < components &&
         !isMatchedByName(m, input.variable);
}

void widenInput(Module& m, Id variable, uint32_t components) {
  auto isAccess = [&](Id id) { return m[id].operandCount() != 0 && rootOf(m, m[id].operand(0)) == variable; };
  rewriteModule(m, [&](Builder& b, Id id) {
    return m[id].op == Op::Load && isAccess(id) && isArray(m, m.typeOf(id)) ? accessByParts(b, id) : Id{};
  });
  widenVariable(m, variable, components);
  rewriteModule(m, [&](Builder& b, Id id) {
    if (!isAccess(id)) return Id{};
    if (m[id].op != Op::AccessChain) return narrowRead(b, id);
    Id type = storedType(m, m[id].operand(0));
    for (Id index : m[id].operands().subspan(1)) type = indexedType(m, type, index);
    m[id].type = pointerType(m, StorageClass::Input, type);
    return Id{};
  });
}

// Gives the varyings of OpenGL source one location for each name, after all that have their own.
std::vector<std::pair<Module*, Id>> locateByName(Interface& outputs, Interface& inputs) {
  uint32_t next = 0;
  std::map<std::string_view, std::vector<std::pair<Module*, Id>>> named;
  for (Interface* side : {&outputs, &inputs}) {
    for (Id variable : side->variables) {
      if (isMatchedByName(side->m, variable)) named[matchingName(side->m, variable)].emplace_back(&side->m, variable);
      if (auto location = decorationValue(side->m, variable, Decoration::Location))
        next = std::max(next, *location + locationCount(side->m, locatedType(side->m, variable)));
    }
  }
  std::vector<std::pair<Module*, Id>> located;
  for (const auto& [name, variables] : named) {
    for (uint32_t location = next; auto [m, variable] : variables) {
      decorate(*m, variable, Decoration::Location, location);
      next = std::max(next, location + locationCount(*m, locatedType(*m, variable)));
      located.emplace_back(m, variable);
    }
  }
  return located;
}

// Direct3D links varyings that have semantics in the order of their declarations. Where that differs, they lose their
// semantics, and are then laid out by location.
void dropSemanticsUnlessAlike(Interface& outputs, Interface& inputs, bool strips) {
  auto listOf = [](const Interface& side) {
    std::vector<std::pair<std::string_view, std::optional<uint32_t>>> list;
    list.reserve(side.variables.size());
    for (Id variable : side.variables)
      list.emplace_back(semanticOf(side.m, variable), decorationValue(side.m, variable, Decoration::Location));
    return list;
  };
  auto written = listOf(outputs);
  auto read = listOf(inputs);
  if (!strips && std::ranges::mismatch(read, written).in1 == read.end()) return;
  for (Interface* side : {&outputs, &inputs}) {
    for (const auto& [place, leaf] : side->leaves) {
      for (Id holder : {leaf.variable, leaf.owner}) removeDecoration(side->m, holder, Decoration::UserSemantic);
    }
  }
}

// A tessellation control shader's outputs are read by its other invocations, and captured ones by the host.
void stripOutputs(Module& m, Ids outputs, const IdMap<bool>& isRead) {
  bool keepsAll = stageOf(m, m.entryPoints[0]) == spv::ExecutionModel::TessellationControl ||
                  hasMode(m, m.entryPoints[0], spv::ExecutionMode::Xfb);
  IdMap<bool> isUsed = findUsedGlobals(m);
  IdMap<bool> isReadBack;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::Store || m[id].op == Op::AccessChain) return;
    for (Id operand : m[id].operands()) isReadBack[rootOf(m, operand)] = true;
  });
  for (Id output : outputs) {
    if (!isRead.get(output) && !isReadBack.get(output) && !keepsAll) makePrivate(m, output);
    // It must stay for the next stage, although this one never writes it.
    if (isRead.get(output) && !isUsed.get(output) && m[output].operandCount() == 0)
      m.setOperands(output, {zeroConstant(m, storedType(m, output))});
  }
  removeDeadCode(m);
}

}  // namespace

void linkVaryings(Module& writer, std::string_view writerName, Module& reader, Target target, bool strips) {
  Interface outputs(writer, StorageClass::Output);
  Interface inputs(reader, StorageClass::Input);
  std::vector<std::pair<Module*, Id>> named = locateByName(outputs, inputs);
  outputs.findLeaves();
  inputs.findLeaves();

  // Vulkan and Metal go by the fragment shader's interpolation alone.
  bool comparesInterpolation = (target.isOpenGl() || target.language == Target::Language::Hlsl) &&
                               stageOf(reader, reader.entryPoints[0]) == spv::ExecutionModel::Fragment;
  IdMap<bool> isUsed = findUsedGlobals(reader);
  IdMap<bool> isUnmatched;
  IdMap<bool> isRead;
  for (const auto& [place, input] : inputs.leaves) {
    auto found = outputs.leaves.find(place);
    uint32_t components = found != outputs.leaves.end() ? componentCount(writer, found->second.type) : 0;
    Leaf wide = input;
    if (canWiden(reader, input, components)) wide.type = vectorType(reader, scalarOf(reader, input.type), components);
    bool matches = found != outputs.leaves.end() && outputs.describe(found->second) == inputs.describe(wide);
    isUnmatched[input.variable] |= !matches;
    if (!matches && isUsed.get(input.variable)) {
      failAt(reader, input.variable, "the input '{}' is a {} at location {}, where {} has {}",
             matchingName(reader, input.variable), inputs.describe(input), place.location, writerName,
             found == outputs.leaves.end() ? "no output" : "a " + outputs.describe(found->second));
    }
    if (!matches) continue;
    if (wide.type != input.type) widenInput(reader, input.variable, components);
    isRead[found->second.variable] |= isUsed.get(input.variable);
    for (Decoration kind : comparesInterpolation ? std::span(kInterpolation) : std::span<const Decoration>()) {
      removeDecoration(writer, found->second.owner, kind);
      if (inputs.has(input, kind)) decorate(writer, found->second.owner, kind);
    }
  }
  removeGlobals(reader, [&](Id global) { return isUnmatched.get(global); });
  if (target.language == Target::Language::Hlsl) dropSemanticsUnlessAlike(outputs, inputs, strips);
  if (target.isOpenGl()) {
    for (auto [m, variable] : named) removeDecoration(*m, variable, Decoration::Location);
  }
  if (strips) stripOutputs(writer, outputs.variables, isRead);
}

}  // namespace sheen
