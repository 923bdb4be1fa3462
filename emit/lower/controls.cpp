#include "emit/lower/controls.h"

#include "emit/lower/composites.h"
#include "emit/lower/unused.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen {
namespace {

using spv::BuiltIn;
using spv::ExecutionModel;
using spv::StorageClass;

// A built-in is a variable or a member of a block, either of which may be in an array over the vertices.
struct BuiltInPlace {
  Id variable;
  std::optional<uint32_t> member;
  bool isArrayed = false;

  explicit operator bool() const { return bool(variable); }
  // How many indices lead to it.
  size_t depth() const { return size_t(isArrayed) + size_t(member.has_value()); }

  Id address(Builder& b, Id vertex = {}) const {
    Id ofVertex = isArrayed ? b.chain(variable, {vertex}) : variable;
    return member ? b.partAddress(ofVertex, *member) : ofVertex;
  }
};

// For built-ins that are no arrays themselves.
BuiltInPlace placeIn(const Module& m, Id variable, BuiltIn kind) {
  if (!isGlobalVariable(m, variable)) return {};
  bool isArrayed = isArray(m, storedType(m, variable));
  if (builtInOf(m, variable) == kind) return {variable, std::nullopt, isArrayed};
  StorageClass storage = storageAt(m, variable);
  Id block = innermostElement(m, storedType(m, variable));
  if ((storage != StorageClass::Input && storage != StorageClass::Output) || !isStruct(m, block)) return {};
  for (uint32_t i = 0; i < partCount(m, block); ++i) {
    if (builtInOf(m, members(m, block)[i]) == kind) return {variable, i, isArrayed};
  }
  return {};
}

BuiltInPlace findBuiltIn(const Module& m, Id entryPoint, StorageClass storage, BuiltIn kind) {
  for (Id variable : m[entryPoint].operands().subspan(1)) {
    BuiltInPlace place = placeIn(m, variable, kind);
    if (place && storageAt(m, variable) == storage) return place;
  }
  return {};
}

BuiltInPlace addBuiltIn(Module& m, Id entryPoint, StorageClass storage, BuiltIn kind, Id type, std::string_view name) {
  Id variable = newGlobal(m, storage, type, m.strings.intern(name));
  decorate(m, variable, spv::Decoration::BuiltIn, uint32_t(kind));
  std::vector<Id> operands = Ids(m[entryPoint].operands()).copy();
  operands.push_back(variable);
  m.setOperands(entryPoint, operands);
  return placeIn(m, variable, kind);
}

void require(Module& m, spv::Capability capability) {
  if (!contains(m.header.capabilities, capability)) m.header.capabilities.push_back(capability);
}

struct BuiltInAccess {
  Id access;  // a Load or Store; or a Modf, whose address is its second operand
  Id variable;
  Id vertex;     // none unless it is arrayed
  Id component;  // none for the whole
};

Id& addressOperand(Inst& access) { return access.operands()[access.op == Op::Modf ? 1 : 0]; }

// Takes apart any access to a whole block or array that holds the built-in.
std::vector<BuiltInAccess> findAccesses(Module& m, Ids functions, BuiltIn kind) {
  std::vector<BuiltInAccess> found;
  auto rule = [&](Builder& b, Id id) -> Id {
    if (m[id].op != Op::Load && m[id].op != Op::Store && m[id].op != Op::Modf) return {};
    BuiltInPlace place = placeIn(m, rootOf(m, addressOperand(m[id])), kind);
    if (!place) return {};
    std::vector<Id> indices = accessPath(m, addressOperand(m[id])).indices;
    if (indices.size() < place.depth()) return accessByParts(b, id);
    if (place.member && m[indices[place.depth() - 1]].literal(0) != place.member) return {};
    found.push_back({id, place.variable, place.isArrayed ? indices[0] : Id{},
                     indices.size() > place.depth() ? indices.back() : Id{}});
    return {};
  };
  for (Id function : functions) rewriteFunction(m, function, rule);
  return found;
}

// Each use of the built-in goes to a private variable, which starts as `value`, and the built-in goes if it can.
void replaceBuiltIn(Module& m, BuiltIn kind, double value) {
  IdMap<Id> substitutes;
  Builder b(m);
  for (auto [access, variable, vertex, component] : findAccesses(m, m.functions, kind)) {
    if (m[access].op == Op::Load && storageAt(m, variable) == StorageClass::Input) {
      m.replace(access, numberConstant(m, m.typeOf(access), value));
      continue;
    }
    Id& address = addressOperand(m[access]);
    if (!substitutes[variable]) {
      Id type = storedType(m, address);
      substitutes[variable] = newGlobal(m, StorageClass::Private, type, m.strings.intern("ignored"));
      m.setOperands(substitutes[variable], {numberConstant(m, type, value)});
    }
    address = substitutes[variable];
  }
  for (Id function : m.functions) m.resolveFunction(function);
  std::vector<Id> chains;
  forEachInstruction(m, [&](Id id) {
    BuiltInPlace place = m[id].op == Op::AccessChain ? placeIn(m, rootOf(m, id), kind) : BuiltInPlace{};
    if (!place) return;
    std::vector<Id> indices = accessPath(m, id).indices;
    if (!place.member || (indices.size() >= place.depth() && m[indices[place.depth() - 1]].literal(0) == place.member))
      chains.push_back(id);
  });
  for (Id chain : chains) m.unlink(chain);
  removeGlobals(m, [&](Id global) { return builtInOf(m, global) == kind; });
}

// The stage that hands vertices to the rasteriser.
class LastVertexStage {
 public:
  LastVertexStage(Module& module, Id entryPoint, const EmitOptions& options)
      : m(module),
        b(module),
        entryPoint_(entryPoint),
        options_(options),
        functions_(calleesFirst(m, {entryFunction(m, entryPoint)})),
        position_(findBuiltIn(m, entryPoint, StorageClass::Output, BuiltIn::Position)) {}

  // `isDone` keeps what entry points share from being changed twice.
  void adjust(IdMap<bool>& isDone) {
    std::vector<BuiltInAccess> writes = writesOf(BuiltIn::Position);
    if (!position_ || writes.empty()) return;
    BuiltInPlace size = options_.pointSize == PointSizeRule::Write ? unwrittenPointSize() : BuiltInPlace{};
    // A mesh shader cannot read its outputs, so each value is converted on its way there.
    for (const BuiltInAccess& write : position_.isArrayed ? writes : handOvers()) {
      if (std::exchange(isDone[write.access], true)) continue;
      b.before(write.access);
      position_.isArrayed ? convertValue(write) : convertInPlace();
      if (size) b.store(size.address(b, write.vertex), floatConstant(m, 1));
    }
  }

 private:
  std::vector<BuiltInAccess> writesOf(BuiltIn kind) {
    std::vector<BuiltInAccess> accesses = findAccesses(m, functions_, kind);
    std::erase_if(accesses, [&](const BuiltInAccess& found) { return m[found.access].op == Op::Load; });
    return accesses;
  }

  std::vector<BuiltInAccess> handOvers() const {
    std::vector<BuiltInAccess> found;
    bool emits = stageOf(m, entryPoint_) == ExecutionModel::Geometry;
    for (Id function : emits ? Ids(functions_) : Ids(functions_).last(1)) {
      forEachInstruction(m, function, [&](Id id) {
        Op op = m[id].op;
        if (emits ? op == Op::EmitVertex || op == Op::EmitStreamVertex : op == Op::Return) found.push_back({id});
      });
    }
    return found;
  }

  BuiltInPlace unwrittenPointSize() {
    if (!writesOf(BuiltIn::PointSize).empty()) return {};
    ExecutionModel stage = stageOf(m, entryPoint_);
    if (stage == ExecutionModel::Geometry) require(m, spv::Capability::GeometryPointSize);
    if (stage == ExecutionModel::TessellationEvaluation) require(m, spv::Capability::TessellationPointSize);
    if (BuiltInPlace declared = findBuiltIn(m, entryPoint_, StorageClass::Output, BuiltIn::PointSize)) return declared;
    Id type = position_.isArrayed ? withElement(m, storedType(m, position_.variable), floatType(m)) : floatType(m);
    return addBuiltIn(m, entryPoint_, StorageClass::Output, BuiltIn::PointSize, type, "gl_PointSize");
  }

  // Doubling and halving are exact, so no fusing can make two shaders disagree on an invariant position.
  Id convertDepth(Id z, Id w) {
    if (options_.depthRange == DepthRange::ToGl)
      return b.apply(Op::FSub, {b.apply(Op::FMul, {z, floatConstant(m, 2)}), w});
    return b.apply(Op::FMul, {b.apply(Op::FAdd, {z, w}), floatConstant(m, 0.5F)});
  }

  void convertInPlace() {
    auto component = [&](uint32_t index) { return b.partAddress(position_.address(b), index); };
    if (options_.flipsY) {
      Id y = component(1);
      b.store(y, b.apply(Op::FNegate, {b.load(y)}));
    }
    if (options_.depthRange == DepthRange::Keep) return;
    Id z = component(2);
    Id depth = b.load(z);
    b.store(z, convertDepth(depth, b.load(component(3))));
  }

  void convertValue(const BuiltInAccess& write) {
    bool convertsDepth = options_.depthRange != DepthRange::Keep;
    if (!convertsDepth && !options_.flipsY) return;
    if (m[write.access].op != Op::Store || (write.component && convertsDepth))
      failAt(m, write.access, "a mesh shader's position must be stored whole for its clip space to be converted");
    Id& value = m[write.access].operands()[1];
    if (write.component) {
      Id isY = b.compare(Op::IEqual, write.component, constantFromBits(m, m.typeOf(write.component), 1));
      value = b.select(isY, b.apply(Op::FNegate, {value}), value);
      return;
    }
    std::array parts{b.extract(value, 0), b.extract(value, 1), b.extract(value, 2), b.extract(value, 3)};
    if (options_.flipsY) parts[1] = b.apply(Op::FNegate, {parts[1]});
    if (convertsDepth) parts[2] = convertDepth(parts[2], parts[3]);
    value = b.concatenate(parts);
  }

  Module& m;
  Builder b;
  Id entryPoint_;
  const EmitOptions& options_;
  std::vector<Id> functions_;
  BuiltInPlace position_;
};

void adjustVertices(Module& m, const EmitOptions& options) {
  using enum ExecutionModel;
  IdMap<bool> isDone;
  for (Id entryPoint : m.entryPoints) {
    if (contains(std::array{Vertex, TessellationEvaluation, Geometry, MeshEXT, MeshNV}, stageOf(m, entryPoint)))
      LastVertexStage(m, entryPoint, options).adjust(isDone);
  }
}

void subtractBase(Module& m, BuiltIn index, BuiltIn base, std::string_view name) {
  std::vector<BuiltInAccess> reads = findAccesses(m, m.functions, index);
  if (reads.empty()) return;
  require(m, spv::Capability::DrawParameters);
  Name extension = m.strings.intern("SPV_KHR_shader_draw_parameters");
  if (m.header.spirvVersion < spv::version(1, 3) && !contains(m.header.extensions, extension))
    m.header.extensions.push_back(extension);
  IdMap<Id> bases;  // by index variable
  for (Id entryPoint : m.entryPoints) {
    Id variable = findBuiltIn(m, entryPoint, StorageClass::Input, index).variable;
    if (!variable) continue;
    BuiltInPlace place = findBuiltIn(m, entryPoint, StorageClass::Input, base);
    if (!place) place = addBuiltIn(m, entryPoint, StorageClass::Input, base, intType(m), name);
    if (std::exchange(bases[variable], place.variable))
      fail("a base can be left out for only one entry point; pick it with -e");
  }
  for (Builder b(m); const BuiltInAccess& read : reads) {
    if (!bases[read.variable]) failAt(m, read.access, "the entry point does not list its input {}", spv::nameOf(index));
    Id whole = b.before(read.access).insert(m.duplicate(read.access));
    m.reshape(read.access, Op::ISub, {whole, b.bitcast(m.typeOf(whole), b.load(bases[read.variable]))});
  }
}

void applyBaseRule(Module& m, BaseRule rule, bool isZeroBased, BuiltIn index, BuiltIn base, std::string_view name) {
  if (rule == BaseRule::Zero) replaceBuiltIn(m, base, 0);
  if (rule == BaseRule::Exclude && !isZeroBased) subtractBase(m, index, base, name);
}

}  // namespace

void applyControls(Module& m, const EmitOptions& options, ZeroBased zeroBased) {
  if (options.pointSize == PointSizeRule::Ignore) {
    replaceBuiltIn(m, BuiltIn::PointSize, 1);
    replaceBuiltIn(m, BuiltIn::PointCoord, 0.5);
  }
  if (options.flipsY || options.depthRange != DepthRange::Keep || options.pointSize == PointSizeRule::Write)
    adjustVertices(m, options);
  applyBaseRule(m, options.baseVertex, zeroBased.vertices, BuiltIn::VertexIndex, BuiltIn::BaseVertex, "gl_BaseVertex");
  applyBaseRule(m, options.baseInstance, zeroBased.instances, BuiltIn::InstanceIndex, BuiltIn::BaseInstance,
                "gl_BaseInstance");
  if (options.stripsUnused) stripUnused(m);
}

}  // namespace sheen
