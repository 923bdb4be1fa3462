#include "emit/lower/stage_structs.h"

#include "emit/lower/composites.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

size_t arrayDepth(const Module& m, Id type) { return isArray(m, type) ? 1 + arrayDepth(m, partType(m, type)) : 0; }

class StructSplitter {
 public:
  StructSplitter(Module& module, Ids wholes) : m(module) {
    for (Id whole : wholes) {
      firstPart_[whole] = uint32_t(parts_.size());
      parts_.resize(parts_.size() + membersOf(whole).size());
      if (!builtInOf(m, membersOf(whole)[0])) makeLocatedParts(whole);
    }
  }

  void run() {
    rewriteModule(m, [&](Builder& b, Id id) { return redirect(b, id); });
    while (!chains_.empty()) m.unlink(popBack(chains_));
    removeGlobals(m, [&](Id global) { return firstPart_.get(global) != 0; });
  }

 private:
  Ids membersOf(Id whole) const { return members(m, innermostElement(m, storedType(m, whole))); }

  Id part(Id whole, uint32_t index) {
    Id& variable = parts_[firstPart_[whole] + index];
    if (variable) return variable;
    Id member = membersOf(whole)[index];
    variable =
        newGlobal(m, storageAt(m, whole), withInnermost(m, storedType(m, whole), m.typeOf(member)), m[member].name);
    m[variable].flags = m[member].flags;
    m[variable].decorations = m[member].decorations;
    for (Id decoration : decorationsOf(m, whole)) {
      if (!hasDecoration(m, member, kindOf(m, decoration))) attachDecoration(m, variable, m.duplicate(decoration));
    }
    return variable;
  }

  void makeLocatedParts(Id whole) {
    if (hasDecoration(m, whole, Decoration::Offset) && hasDecoration(m, whole, Decoration::XfbBuffer))
      failAt(m, whole, "transform feedback of the struct '{}' cannot be written in this target", m.nameOf(whole));
    bool isArrayed = isArrayedOverVertices(m, whole);
    bool isLocated =
        hasDecoration(m, whole, Decoration::Location) || hasDecoration(m, membersOf(whole)[0], Decoration::Location);
    uint32_t location = decorationValue(m, whole, Decoration::Location).value_or(0);
    for (uint32_t i = 0; i < membersOf(whole).size(); ++i) {
      Id variable = part(whole, i);
      location = decorationValue(m, membersOf(whole)[i], Decoration::Location).value_or(location);
      if (isLocated) decorate(m, variable, Decoration::Location, location);
      location += locationCount(m, isArrayed ? partType(m, storedType(m, variable)) : storedType(m, variable));
    }
  }

  Id redirect(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::AccessChain) return {};
    if (firstPart_.get(rootOf(m, inst.operand(0))) == 0) return {};
    if (inst.op != Op::AccessChain) return accessByParts(b, id);
    auto [whole, indices] = accessPath(m, id);
    size_t depth = arrayDepth(m, storedType(m, whole));
    if (indices.size() <= depth) {
      chains_.push_back(id);
      return {};
    }
    Id variable = part(whole, m[indices[depth]].literal(0));
    indices.erase(indices.begin() + std::ptrdiff_t(depth));
    return b.chain(variable, indices);
  }

  Module& m;
  IdMap<uint32_t> firstPart_;
  std::vector<Id> parts_ = std::vector<Id>(1);
  std::vector<Id> chains_;  // those that stop short of a member
};

}  // namespace

bool isStageVariable(const Module& m, Id id) {
  return isGlobalVariable(m, id) &&
         (storageAt(m, id) == StorageClass::Input || storageAt(m, id) == StorageClass::Output);
}

bool isArrayedOverVertices(const Module& m, Id variable) {
  if (!isArray(m, storedType(m, variable))) return false;
  std::optional<spv::BuiltIn> builtIn = builtInOf(m, variable);
  bool isInput = storageAt(m, variable) == StorageClass::Input;
  bool isPerPatch = builtIn == spv::BuiltIn::TessLevelOuter || builtIn == spv::BuiltIn::TessLevelInner ||
                    appliesThroughout(m, variable, Decoration::Patch);
  switch (stageOf(m, m.entryPoints[0])) {
    case spv::ExecutionModel::TessellationControl: return !isPerPatch;
    case spv::ExecutionModel::TessellationEvaluation: return isInput && !isPerPatch;
    case spv::ExecutionModel::Geometry: return isInput;
    case spv::ExecutionModel::MeshEXT: return !isInput;
    default: return appliesThroughout(m, variable, Decoration::PerVertexKHR);
  }
}

bool facesHost(const Module& m, Id variable) {
  bool isInput = storageAt(m, variable) == StorageClass::Input;
  return stageOf(m, m.entryPoints[0]) == (isInput ? spv::ExecutionModel::Vertex : spv::ExecutionModel::Fragment);
}

uint32_t locationCount(const Module& m, Id type) {
  if (isArray(m, type) || isMatrix(m, type))
    return (isArray(m, type) ? defaultLength(m, type) : partCount(m, type)) * locationCount(m, partType(m, type));
  if (!isStruct(m, type)) return bitWidth(m, type) == 64 && componentCount(m, type) > 2 ? 2 : 1;
  uint32_t count = 0;
  for (Id member : members(m, type)) count += locationCount(m, m.typeOf(member));
  return count;
}

void splitStageStructs(Module& m, const std::function<bool(Id variable)>& wanted) {
  while (true) {
    std::vector<Id> wholes;
    for (Id global : m.globals) {
      Id type = isStageVariable(m, global) ? innermostElement(m, storedType(m, global)) : Id{};
      if (isStruct(m, type) && partCount(m, type) > 0 && wanted(global)) wholes.push_back(global);
    }
    if (wholes.empty()) return;
    StructSplitter(m, wholes).run();
  }
}

Id gatherIntoBlock(Module& m, Ids variables, std::string_view blockName, bool isArrayed) {
  std::vector<Id> parts;
  IdMap<Id> indexOf;
  for (Id variable : variables) {
    indexOf[variable] = intConstant(m, int32_t(parts.size()));
    Id type = storedType(m, variable);
    Id member = parts.emplace_back(newMember(m, isArrayed ? partType(m, type) : type, m.nameOf(variable)));
    m[member].flags = m[variable].flags;
    m[member].decorations = m[variable].decorations;
  }
  Id type = newStruct(m, parts, blockName);
  decorate(m, type, Decoration::Block);
  if (isArrayed) type = withElement(m, storedType(m, variables[0]), type);
  Id block = newGlobal(m, storageAt(m, variables[0]), type, {});

  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    for (Id& operand : m[id].operands()) {
      Id index = indexOf.get(operand);
      if (index && !isArrayed) operand = b.chain(block, {index});
      if (!index || !isArrayed) continue;
      if (m[id].op != Op::AccessChain) return accessByParts(b, id);
      std::vector<Id> indices = Ids(m[id].operands().subspan(1)).copy();
      indices.insert(indices.begin() + 1, index);
      return b.chain(block, indices);
    }
    return {};
  });
  removeGlobals(m, [&](Id global) { return bool(indexOf.get(global)); });
  return block;
}

}  // namespace sheen
