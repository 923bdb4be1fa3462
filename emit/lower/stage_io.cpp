// A composite variable is cut into leaves, and an access goes straight to its leaf. Only a variable that is indexed at
// run time lives on, as a private copy.
#include "emit/lower/stage_io.h"

#include <map>

#include "emit/lower/arithmetic.h"
#include "emit/lower/composites.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/memory.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/semantics.h"

namespace sheen {
namespace {

using spv::Decoration;
using spv::StorageClass;

// Far more than any device has.
constexpr size_t kMostLeaves = 4096;

constexpr Decoration kInherited[] = {Decoration::Flat,         Decoration::NoPerspective, Decoration::Centroid,
                                     Decoration::Sample,       Decoration::Invariant,     Decoration::PerPrimitiveEXT,
                                     Decoration::PerVertexKHR, Decoration::Patch};

bool isLeafType(const Module& m, Id type) { return !isAggregate(m, type) && !isMatrix(m, type); }
bool isPerVertex(const Module& m, Id variable) { return hasDecoration(m, variable, Decoration::PerVertexKHR); }
// Without the array over the vertices that a per-vertex input has.
Id locatedType(const Module& m, Id variable) {
  Id type = storedType(m, variable);
  if (!isPerVertex(m, variable)) return type;
  if (m[type].op != Op::TypeArray)
    failAt(m, variable, "the per-vertex input '{}' must be an array", m.nameOf(variable));
  return partType(m, type);
}

bool isInterpolation(Op op) {
  return op == Op::InterpolateAtCentroid || op == Op::InterpolateAtSample || op == Op::InterpolateAtOffset;
}

// Locations in order, then built-ins.
uint64_t slotOf(const Module& m, Id variable) {
  if (std::optional<spv::BuiltIn> builtIn = builtInOf(m, variable)) return uint64_t{1} << 63 | uint32_t(*builtIn);
  return uint64_t(decorationValue(m, variable, Decoration::Location).value_or(0)) << 1 |
         (decorationValue(m, variable, Decoration::Index).value_or(0) & 1);
}

class Flattener {
 public:
  explicit Flattener(Module& module) : m(module) {}

  void flatten(const std::function<bool(Id variable)>& wanted) {
    for (Id variable : Ids(m.globals).copy()) {
      if (!isStageVariable(m, variable) || builtInOf(m, variable) || !wanted(variable)) continue;
      nodeOf_[variable] = uint32_t(nodes_.size());
      nodes_.emplace_back();
      Place place{.owners = {variable}, .name = std::string(m.nameOf(variable))};
      cut(nodeOf_[variable], locatedType(m, variable), place);
      originals_.push_back(variable);
    }
    for (auto& [slot, leaves] : slots_) makeVariable(leaves);
    copyWhatIsIndexed();
    rewriteModule(m, [&](Builder& b, Id id) { return redirect(b, id); });
    // Backwards, since no chain may be unlinked while another still leads through it.
    while (!chains_.empty()) m.unlink(popBack(chains_));
    removeGlobals(m, [&](Id global) { return nodeOf_.get(global) != 0 && isStageVariable(m, global); });
  }

 private:
  struct Node {
    Id type;
    uint32_t firstPart = 0;
    // A leaf:
    uint32_t component = 0;
    Id variable;
    Id original;
  };

  // Where the walk over a variable's type stands.
  struct Place {
    std::vector<Id> owners;  // the variable, then the members on the way
    std::string name;
    std::optional<uint32_t> location;
  };

  void cut(uint32_t node, Id type, Place& place) {
    nodes_[node].type = type;
    if (Id owner = place.owners.back(); type == (place.owners.size() == 1 ? locatedType(m, owner) : m.typeOf(owner))) {
      if (auto location = decorationValue(m, owner, Decoration::Location)) place.location = location;
    }
    if (isLeafType(m, type)) return addLeaf(node, place);
    uint32_t count = partCount(m, type);
    if ((count == 0 && !isStruct(m, type)) || nodes_.size() + count > kMostLeaves) {
      failAt(m, place.owners[0], "the stage variable '{}' must have a fixed size of under {} parts",
             m.nameOf(place.owners[0]), kMostLeaves);
    }
    auto first = nodes_[node].firstPart = uint32_t(nodes_.size());
    nodes_.resize(first + count);
    size_t nameLength = place.name.size();
    for (uint32_t i = 0; i < count; ++i) {
      Id member = isStruct(m, type) ? members(m, type)[i] : Id{};
      if (member) place.owners.push_back(member);
      place.name += nameLength > 0 ? "_" : "";
      place.name += m[member].name ? std::string(m.nameOf(member)) : std::to_string(i);
      cut(first + i, partType(m, type, i), place);
      place.name.resize(nameLength);
      if (member) place.owners.pop_back();
    }
  }

  void addLeaf(uint32_t node, Place& place) {
    Id original = place.owners[0];
    if (!place.location) failAt(m, original, "the stage variable '{}' has no location", m.nameOf(original));
    Id type = nodes_[node].type;
    Id leaf = nodes_[node].variable = m.create(Op::Variable, pointerType(m, storageAt(m, original), type));
    nodes_[node].original = original;
    m[leaf].name = m.strings.intern(place.name);
    m[leaf].flags = m[original].flags;
    decorate(m, leaf, Decoration::Location, *place.location);
    if (auto index = decorationValue(m, original, Decoration::Index)) decorate(m, leaf, Decoration::Index, *index);
    if (Semantic semantic = splitSemantic(semanticOf(m, original));
        !semantic.name.empty() && place.owners.size() == 1) {
      semantic.index += *place.location - decorationValue(m, original, Decoration::Location).value_or(0);
      setSemantic(m, leaf, semantic.text());
    }
    for (Id owner : place.owners) {
      for (Decoration kind : kInherited) {
        if (hasDecoration(m, owner, kind)) decorate(m, leaf, kind);
      }
      if (auto component = decorationValue(m, owner, Decoration::Component))
        nodes_[node].component = *component / (bitWidth(m, type) == 64 ? 2 : 1);
    }
    slots_[{storageAt(m, original), slotOf(m, leaf)}].push_back(node);
    *place.location += bitWidth(m, type) == 64 && componentCount(m, type) > 2 ? 2 : 1;
  }

  void makeVariable(const std::vector<uint32_t>& leaves) {
    Id variable = m.globals.emplace_back(nodes_[leaves[0]].variable);
    Id scalar = scalarOf(m, storedType(m, variable));
    uint64_t count = 0;
    std::string name;
    for (uint32_t index : leaves) {
      Node& leaf = nodes_[index];
      count = std::max(count, uint64_t(leaf.component) + componentCount(m, leaf.type));
      if (count > kMaxComponents || isFloat(m, leaf.type) != isFloat(m, scalar) ||
          bitWidth(m, leaf.type) != bitWidth(m, scalar) || isPerVertex(m, leaf.variable) != isPerVertex(m, variable)) {
        fail("the stage variables at location {} do not fit one vector", slotOf(m, variable) >> 1);
      }
      name.append(name.empty() ? "" : "_").append(m.nameOf(std::exchange(leaf.variable, variable)));
    }
    m[variable].name = m.strings.intern(name);
    Id type = vectorType(m, scalar, uint32_t(count));
    if (isPerVertex(m, variable)) type = withElement(m, storedType(m, nodes_[leaves[0]].original), type);
    m[variable].type = pointerType(m, storageAt(m, variable), type);
  }

  // Follows constant indices for as long as there are parts, and takes them off `indices`.
  const Node& follow(const Node& from, Ids& indices) const {
    const Node* node = &from;
    for (; !node->variable && !indices.empty() && m[indices[0]].op == Op::Constant; indices = indices.subspan(1)) {
      if (constantBits(m, indices[0]) >= partCount(m, node->type)) break;
      node = &nodes_[node->firstPart + m[indices[0]].literal(0)];
    }
    return *node;
  }

  void copyWhatIsIndexed() {
    IdMap<bool> isIndexed;
    forEachInstruction(m, [&](Id id) {
      if ((m[id].op != Op::Load && m[id].op != Op::Store) || nodeOf_.get(rootOf(m, m[id].operand(0))) == 0) return;
      auto [root, path] = accessPath(m, m[id].operand(0));
      Ids indices = path;
      if (!isPerVertex(m, root) && !follow(nodes_[nodeOf_[root]], indices).variable && !indices.empty())
        isIndexed[root] = true;
    });
    for (Id variable : originals_) {
      if (!isIndexed.get(variable)) continue;
      bool isInput = storageAt(m, variable) == StorageClass::Input;
      makePrivate(m, variable);
      const Node& node = nodes_[nodeOf_[variable]];
      Builder b = atEntry(m);
      if (isInput) b.store(variable, read(b, node, {}, {}));
      for (Id exit : isInput ? std::vector<Id>() : outputHandOvers(m)) copyOut(b.before(exit), node, variable);
    }
  }

  void copyOut(Builder& b, const Node& node, Id address) {
    if (node.variable) return write(b, node, {}, b.load(address));
    for (uint32_t i = 0; i < partCount(m, node.type); ++i)
      copyOut(b, nodes_[node.firstPart + i], b.partAddress(address, i));
  }

  Id componentAddress(Builder& b, const Node& leaf, Id vector, Id index) {
    if (!isVector(m, storedType(m, vector))) return vector;
    return b.chain(vector, {b.apply(Op::IAdd, {index, constantFromBits(m, m.typeOf(index), leaf.component)})});
  }

  // Loads what lies at `indices`, or interpolates it as `interpolation` does.
  Id read(Builder& b, const Node& from, Ids indices, Id interpolation, Id vertex = {}) {
    const Node& node = follow(from, indices);
    auto readPart = [&](uint32_t i, Ids rest) {
      return read(b, nodes_[node.firstPart + i], rest, interpolation, vertex);
    };
    if (!node.variable && indices.empty()) return b.generate(node.type, [&](uint32_t i) { return readPart(i, {}); });
    if (!node.variable) {
      Id value = readPart(0, indices.subspan(1));
      for (uint32_t i = 1; i < partCount(m, node.type); ++i) {
        Id isThis = b.compare(Op::IEqual, indices[0], constantFromBits(m, m.typeOf(indices[0]), i));
        value = b.select(isThis, readPart(i, indices.subspan(1)), value);
      }
      return value;
    }
    std::vector<Id> operands = interpolation ? Ids(m[interpolation].operands()).copy() : std::vector<Id>(1);
    operands[0] = vertex ? b.chain(node.variable, {vertex}) : node.variable;
    Id whole = b.emit(interpolation ? m[interpolation].op : Op::Load, storedType(m, operands[0]), operands);
    Id value = b.bitcast(node.type, b.slice(whole, node.component, componentCount(m, node.type)));
    return indices.empty() ? value : b.make(Op::VectorExtractDynamic, scalarOf(m, node.type), {value, indices[0]});
  }

  Id readPerVertex(Builder& b, Id variable, Ids indices) {
    const Node& node = nodes_[nodeOf_[variable]];
    if (!indices.empty()) return read(b, node, indices.subspan(1), {}, indices[0]);
    return b.generate(storedType(m, variable), [&](uint32_t i) { return read(b, node, {}, {}, uintConstant(m, i)); });
  }

  void write(Builder& b, const Node& from, Ids indices, Id value, Id vertex = {}) {
    const Node& node = follow(from, indices);
    Id vector = vertex && node.variable ? b.chain(node.variable, {vertex}) : node.variable;
    auto storeAt = [&](Id address, Id part) { b.store(address, b.bitcast(storedType(m, address), part)); };
    if (!node.variable) {
      if (!indices.empty())
        failAt(m, value, "an array in a mesh's output cannot be indexed at run time in this target");
      for (uint32_t i = 0; i < partCount(m, node.type); ++i)
        write(b, nodes_[node.firstPart + i], {}, b.extract(value, i), vertex);
    } else if (!indices.empty()) {
      storeAt(componentAddress(b, node, vector, indices[0]), value);
    } else if (componentCount(m, node.type) == componentCount(m, storedType(m, vector))) {
      storeAt(vector, value);
    } else {
      for (uint32_t i = 0; i < componentCount(m, node.type); ++i)
        storeAt(componentAddress(b, node, vector, uintConstant(m, i)), b.extract(value, i));
    }
  }

  Id redirect(Builder& b, Id id) {
    const Inst& inst = m[id];
    bool isAccess = inst.op == Op::Load || inst.op == Op::Store || inst.op == Op::AccessChain;
    bool splitsFloat = inst.op == Op::Modf || inst.op == Op::Frexp;
    if (!isAccess && !splitsFloat && !isInterpolation(inst.op)) return {};
    Id address = inst.operand(splitsFloat ? 1 : 0);
    Id root = rootOf(m, address);
    if (nodeOf_.get(root) == 0 || (!isInterpolation(inst.op) && !isStageVariable(m, root))) return {};
    if (splitsFloat) return lowerSplitFloat(b, id);
    if (inst.op == Op::AccessChain) {
      chains_.push_back(id);
      return {};
    }
    std::vector<Id> indices = accessPath(m, address).indices;
    if (isPerVertex(m, root) && inst.op != Op::Store) return readPerVertex(b, root, indices);
    if (isPerVertex(m, root) && indices.empty()) return accessByParts(b, id);
    if (inst.op != Op::Store) return read(b, nodes_[nodeOf_[root]], indices, inst.op == Op::Load ? Id{} : id);
    Id vertex = isPerVertex(m, root) ? indices[0] : Id{};
    write(b, nodes_[nodeOf_[root]], Ids(indices).subspan(vertex ? 1 : 0), inst.operand(1), vertex);
    return erased(m, id);
  }

  Module& m;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  IdMap<uint32_t> nodeOf_;
  std::vector<Id> originals_;
  std::vector<Id> chains_;
  std::map<std::pair<StorageClass, uint64_t>, std::vector<uint32_t>> slots_;
};

bool needsFlattening(const Module& m, Id global) {
  if (!isStageVariable(m, global) || builtInOf(m, global)) return false;
  return !isLeafType(m, storedType(m, global)) || hasDecoration(m, global, Decoration::Component) ||
         !hasDecoration(m, global, Decoration::Location);
}

}  // namespace

void flattenStageVariables(Module& m, const std::function<bool(Id variable)>& wanted) {
  if (std::ranges::any_of(m.globals, [&](Id global) { return needsFlattening(m, global) && wanted(global); }))
    Flattener(m).flatten(wanted);
}

StageIo flattenStageIo(Module& m) {
  storeOutputInitialisers(m);
  splitBuiltInBlocks(m);
  flattenStageVariables(m, [](Id) { return true; });

  StageIo io;
  for (Id global : m.globals) {
    if (isStageVariable(m, global))
      (storageAt(m, global) == StorageClass::Input ? io.inputs : io.outputs).push_back(global);
  }
  for (std::vector<Id>* list : {&io.inputs, &io.outputs}) {
    std::sort(list->begin(), list->end(),
              [&](Id a, Id b) { return std::pair(slotOf(m, a), a.index) < std::pair(slotOf(m, b), b.index); });
  }
  return io;
}

void widenVariable(Module& m, Id variable, uint32_t components) {
  Id type = storedType(m, variable);
  Id narrow = innermostElement(m, type);
  Id wide = vectorType(m, scalarOf(m, narrow), std::max(components, componentCount(m, narrow)));
  m[variable].type = pointerType(m, storageAt(m, variable), withInnermost(m, type, wide));
}

Id narrowRead(Builder& b, Id read) {
  Module& m = b.m;
  Id declared = storedType(m, m[read].operand(0));
  if (m.typeOf(read) == declared) return {};
  Id whole = b.insert(m.duplicate(read));
  m[whole].type = declared;
  m[whole].name = {};
  return b.slice(whole, 0, componentCount(m, m.typeOf(read)));
}

void changeStorage(Module& m, Id variable, StorageClass storage) {
  auto retype = [&](Id address) { m[address].type = pointerType(m, storage, storedType(m, address)); };
  retype(variable);
  m[variable].decorations = {};
  if (isScalar(m, storedType(m, variable))) return;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::AccessChain && rootOf(m, id) == variable) retype(id);
  });
}

Builder atEntry(Module& m) { return Builder(m).atStart(m.first(entryFunction(m, m.entryPoints[0]))); }

std::vector<Id> outputHandOvers(const Module& m) {
  if (stageOf(m, m.entryPoints[0]) != spv::ExecutionModel::Geometry) return entryReturns(m);
  std::vector<Id> emits;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::EmitVertex || m[id].op == Op::EmitStreamVertex) emits.push_back(id);
  });
  return emits;
}

std::vector<Id> entryReturns(const Module& m) {
  std::vector<Id> returns;
  for (Id block : m.children(entryFunction(m, m.entryPoints[0]))) {
    if (m[terminatorOf(m, block)].op == Op::Return) returns.push_back(terminatorOf(m, block));
  }
  return returns;
}

}  // namespace sheen
