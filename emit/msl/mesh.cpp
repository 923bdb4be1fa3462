#include "emit/msl/mesh.h"

#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/edit/blocks.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"

namespace sheen::msl {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

bool isIndexList(std::optional<BuiltIn> kind) {
  return kind == BuiltIn::PrimitivePointIndicesEXT || kind == BuiltIn::PrimitiveLineIndicesEXT ||
         kind == BuiltIn::PrimitiveTriangleIndicesEXT;
}

class MeshLowering {
 public:
  explicit MeshLowering(Module& module) : m(module), b(module), entryPoint_(m.entryPoints[0]) {}

  MeshExits run() {
    storeOutputInitialisers(m);
    splitBuiltInBlocks(m);
    shareOutputs();
    Id ownCounts = recordCounts();
    continueAfterEntryPoint();
    invocation_ = b.bitcast(uintType(m), b.load(builtInInput(m, BuiltIn::LocalInvocationIndex, uintType(m))));
    Id counts = takeFromFirstInvocation(ownCounts);
    b.intrinsic("sheen_mesh.set_primitive_count($0)", {}, {b.extract(counts, 1)}, Op::Store);

    MeshExits exits;
    shareOut(b.extract(counts, 0), "vertex_index", [&](Id vertex) {
      copy(perVertex_, vertex);
      exits.vertex = b.intrinsic("sheen_mesh.set_vertex($0, out)", {}, {vertex}, Op::Store);
    });
    shareOut(b.extract(counts, 1), "primitive_index", [&](Id primitive) {
      if (indices_) copyIndices(primitive);
      copy(perPrimitive_, primitive);
      if (!perPrimitive_.empty())
        exits.primitive = b.intrinsic("sheen_mesh.set_primitive($0, primitive)", {}, {primitive}, Op::Store);
    });
    b.emit(Op::Return, {});
    return exits;
  }

 private:
  struct Output {
    Id all;  // none if the shader never writes it
    Id one;
  };

  void shareOutputs() {
    IdMap<bool> isUsed = findUsedGlobals(m);
    for (Id all : Ids(m.globals).copy()) {
      if (!isStageVariable(m, all) || storageAt(m, all) != StorageClass::Output) continue;
      if (!isArray(m, storedType(m, all))) failAt(m, all, "the mesh output '{}' must be an array", m.nameOf(all));
      std::optional<BuiltIn> kind = builtInOf(m, all);
      if (isIndexList(kind) && isUsed.get(all)) indices_ = all;
      if (!isIndexList(kind) && kind != BuiltIn::PrimitiveShadingRateKHR && (isUsed.get(all) || !kind))
        addOutput(all, isUsed.get(all));
      changeStorage(m, all, StorageClass::Workgroup);
    }
  }

  void addOutput(Id all, bool isUsed) {
    constexpr std::array kOfPrimitive{BuiltIn::PrimitiveId, BuiltIn::Layer, BuiltIn::ViewportIndex,
                                      BuiltIn::CullPrimitiveEXT};
    Id one = m.globals.emplace_back(m.duplicate(all));
    m[one].type = pointerType(m, StorageClass::Output, partType(m, storedType(m, all)));
    bool isOfPrimitive =
        appliesThroughout(m, all, Decoration::PerPrimitiveEXT) || contains(kOfPrimitive, builtInOf(m, all));
    if (isOfPrimitive) decorate(m, one, Decoration::PerPrimitiveEXT);
    if (m[all].name) m[all].name = m.strings.intern(fmt::format("all_{}", m.nameOf(all)));
    (isOfPrimitive ? perPrimitive_ : perVertex_).push_back({isUsed ? all : Id{}, one});
  }

  Id recordCounts() {
    Id pair = vectorType(m, uintType(m), 2);
    Id counts = newGlobal(m, StorageClass::Private, pair, m.strings.intern("counts"));
    m.setOperands(counts, {zeroConstant(m, pair)});
    rewriteModule(m, [&](Builder& here, Id id) -> Id {
      if (m[id].op != Op::SetMeshOutputsEXT) return {};
      here.store(counts, here.generate(pair, [&](uint32_t i) { return here.convert(uintType(m), m[id].operand(i)); }));
      return erased(m, id);
    });
    return counts;
  }

  // Every invocation must reach the barrier, so a function that returns early is called from a new entry point.
  void continueAfterEntryPoint() {
    function_ = entryFunction(m, entryPoint_);
    std::vector<Id> returns = entryReturns(m);
    if (returns.size() == 1 && m[returns[0]].parent == m.last(function_)) {
      m.unlink(returns[0]);
      b.atEnd(m.last(function_));
      return;
    }
    Id body = std::exchange(function_, m.functions.emplace_back(m.create(Op::Function, m.typeOf(function_), {}, {0})));
    m[body].name = m.strings.intern("build_mesh");
    m[entryPoint_].operands()[0] = function_;
    b.atEnd(newBlock(m, function_)).emit(Op::FunctionCall, m.typeOf(body), {body});
  }

  // Leaves the builder in the merge block. `fill` ends the arm that is taken.
  template <class Fill>
  void branchIf(Id condition, Fill fill) {
    Id taken = newBlock(m, function_);
    Id skipped = newBlock(m, function_);
    Id merge = newBlock(m, function_);
    b.emit(Op::If, {}, {condition, merge, taken, skipped}, {0});
    b.atEnd(taken);
    fill(merge);
    b.atEnd(skipped).branch(merge);
    b.atEnd(merge);
  }

  Id takeFromFirstInvocation(Id own) {
    Id shared = newGlobal(m, StorageClass::Workgroup, storedType(m, own), m.strings.intern("first_counts"));
    branchIf(b.compare(Op::IEqual, invocation_, uintConstant(m, 0)), [&](Id merge) {
      b.store(shared, b.load(own));
      b.branch(merge);
    });
    Id scope = uintConstant(m, uint32_t(spv::Scope::Workgroup));
    b.emit(Op::ControlBarrier, {}, {scope, scope, uintConstant(m, spv::MemorySemantics::WorkgroupMemory)});
    return b.load(shared);
  }

  // for (i = invocation; i < count; i += invocations) body(i)
  template <class Body>
  void shareOut(Id count, std::string_view counterName, Body body) {
    Id invocations = uintConstant(m, 1);
    for (Id size : workgroupSize(m, entryPoint_))
      invocations = b.apply(Op::IMul, {invocations, b.bitcast(uintType(m), size)});
    Id header = newBlock(m, function_);
    Id next = m.create(Op::Block);
    Id done = m.create(Op::Block);
    Id counter = newParameter(m, header, uintType(m), m.strings.intern(counterName));
    setParameters(m, header, {counter});
    b.emit(Op::Loop, {}, {done, next, header, invocation_}, {0});
    b.atEnd(header);
    branchIf(b.compare(Op::UGreaterThanEqual, counter, count), [&](Id /*merge*/) { b.branch(done); });
    body(counter);
    b.branch(next);
    m.append(function_, next);
    m.append(function_, done);
    b.atEnd(next);
    b.branch(header, {b.apply(Op::IAdd, {counter, invocations})});
    b.atEnd(done);
  }

  void copy(const std::vector<Output>& outputs, Id index) {
    for (auto [all, one] : outputs) {
      if (all) b.store(one, b.load(b.chain(all, {index})));
    }
  }

  void copyIndices(Id primitive) {
    Id corners = b.load(b.chain(indices_, {primitive}));
    uint32_t count = componentCount(m, m.typeOf(corners));
    Id first = b.apply(Op::IMul, {primitive, uintConstant(m, count)});
    for (uint32_t i = 0; i < count; ++i) {
      b.intrinsic("sheen_mesh.set_index($0, uchar($1))", {},
                  {b.apply(Op::IAdd, {first, uintConstant(m, i)}), b.extract(corners, i)}, Op::Store);
    }
  }

  Module& m;
  Builder b;
  Id entryPoint_;
  Id function_;
  Id invocation_;
  Id indices_;
  std::vector<Output> perVertex_;
  std::vector<Output> perPrimitive_;
};

}  // namespace

MeshExits lowerMeshOutputs(Module& m, Prelude& prelude) {
  prelude.require(30, "a mesh shader");
  return MeshLowering(m).run();
}

void lowerTaskLaunches(Module& m, Prelude& prelude) {
  prelude.require(30, "a task shader");
  for (Builder b(m); Id block : m.children(entryFunction(m, m.entryPoints[0]))) {
    Id launch = terminatorOf(m, block);
    if (m[launch].op != Op::EmitMeshTasksEXT) continue;
    b.before(launch);
    Id grid = b.generate(vectorType(m, uintType(m), 3),
                         [&](uint32_t i) { return b.convert(uintType(m), m[launch].operand(i)); });
    b.intrinsic("sheen_grid.set_threadgroups_per_grid($0)", {}, {grid}, Op::Store);
    m.reshape(launch, Op::Return, {});
  }
}

}  // namespace sheen::msl
