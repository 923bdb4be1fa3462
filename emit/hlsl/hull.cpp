// In Vulkan the invocations of a patch share its outputs: any may write the patch's, and after a barrier read
// another's. Direct3D has one function that makes a control point and one that makes the patch's constants, and nothing
// is shared.
//
// So each of the two plays the whole patch by itself. The shader is cut at its barriers into phases, its outputs become
// static variables, and a phase is called once for each invocation before the next begins. What an invocation keeps
// from phase to phase gets an element for each. The HLSL compiler drops whatever a function's result does not need.
#include "emit/hlsl/stages.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "emit/lower/stage_structs.h"
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/blocks.h"
#include "ir/edit/globals.h"
#include "ir/opt/passes.h"

namespace sheen::hlsl {
namespace {

using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

class Hull {
 public:
  Hull(Module& module, uint32_t vertices) : m(module), b(module), vertices_(vertices) {}

  Id split() {
    refuseEffects();
    localisePrivateGlobals(m);
    std::vector<Id> ownVariables = findWrittenPrivates();
    invocation_ = builtInInput(m, BuiltIn::InvocationId, intType(m));
    makePrivate(m, invocation_);
    m[invocation_].name = m.strings.intern("invocation");
    cutAtBarriers();
    keepAcrossPhases(ownVariables);

    size_t lastForVertex = lastPhaseWritingVertices();
    Id patch = addFunction(m, "patchMain");
    b.beforeTerminator(m.first(patch));
    playAll(phases_.size());

    Id main = m[m.entryPoints[0]].operands()[0] = addFunction(m, "main");
    b.beforeTerminator(m.first(main));
    playAll(lastForVertex);
    Id own = b.load(builtInInput(m, BuiltIn::InvocationId, uintType(m)));
    play(phases_[lastForVertex], b.convert(storedType(m, invocation_), own));
    copyOutputs(main, patch, own);
    return patch;
  }

 private:
  // They would happen more than once.
  void refuseEffects() const {
    forEachInstruction(m, [&](Id id) {
      const Inst& inst = m[id];
      bool storesInBuffer = inst.op == Op::Store && storageAt(m, inst.operand(0)) == StorageClass::StorageBuffer;
      if (storesInBuffer || inst.op == Op::ImageWrite || isAtomic(inst.op))
        refuse(m, id, "a write to a buffer or image in a tessellation control shader");
      if (inst.op >= Op::GroupNonUniformElect && inst.op <= Op::GroupNonUniformQuadSwap)
        refuse(m, id, "a subgroup operation in a tessellation control shader");
    });
  }

  std::vector<Id> findWrittenPrivates() const {
    std::vector<Id> written;
    IdMap<bool> isListed;
    forEachInstruction(m, [&](Id id) {
      if (m[id].op == Op::Load || m[id].op == Op::AccessChain) return;
      for (Id operand : m[id].operands()) {
        Id root = rootOf(m, operand);
        if (isGlobalVariable(m, root) && storageAt(m, root) == StorageClass::Private &&
            !std::exchange(isListed[root], true))
          written.push_back(root);
      }
    });
    return written;
  }

  void cutAtBarriers() {
    phases_ = {mainOf(m)};
    Cfg cfg(m);
    cfg.analyse(phases_[0]);
    std::vector<Id> barriers;
    bool hasReturned = false;
    forEachInstruction(m, phases_[0], [&](Id id) {
      hasReturned |= m[id].op == Op::Return;
      if (m[id].op != Op::ControlBarrier) return;
      if (hasReturned || cfg.around(id).enclosing) refuse(m, id, "a tessellation control barrier inside control flow");
      barriers.push_back(id);
    });
    m[phases_[0]].name = m.strings.intern("phase");
    for (Id barrier : barriers) {
      Id head = m[barrier].parent;
      Id phase = phases_.emplace_back(m.functions.emplace_back(m.duplicate(phases_[0])));
      for (Id block = splitBlock(m, barrier); block;) {
        Id moved = std::exchange(block, m[block].next);
        m.unlink(moved);
        m.append(phase, moved);
      }
      m.unlink(barrier);
      b.atEnd(head).emit(Op::Return, {});
    }
  }

  Id ownElement(Id array) { return b.chain(array, {b.load(invocation_)}); }

  Id newArray(Id type, Name name) {
    return newGlobal(m, StorageClass::Private, arrayType(m, type, vertices_), name ? name : m.strings.intern("kept"));
  }

  // `value`, for the function that the builder is in.
  Id fetch(Id value, Id function) {
    if (Id array = arrays_.get(value); array && m[value].op == Op::Variable) return ownElement(array);
    if (!m[value].parent || m[value].op == Op::Block || functionOf(m, value) == function) return value;
    if (isUnstorable(m, m.typeOf(value))) {
      Id copy = m.duplicate(value);
      for (Id& operand : m[copy].operands()) operand = fetch(operand, function);
      return b.insert(copy);
    }
    if (!arrays_.get(value)) {
      arrays_[value] = newArray(m.typeOf(value), m[value].name);
      Builder keeper(m);
      contains(parametersOf(m, m[value].parent), value) ? keeper.atStart(m[value].parent) : keeper.after(value);
      keeper.store(keeper.chain(arrays_[value], {keeper.load(invocation_)}), value);
    }
    return b.load(ownElement(arrays_[value]));
  }

  void keepAcrossPhases(std::vector<Id>& variables) {
    IdMap<bool> isListed;
    forEachInstruction(m, [&](Id id) {
      for (Id operand : m[id].operands()) {
        Id root = rootOf(m, operand);
        if (isLocalVariable(m, root) && functionOf(m, root) != functionOf(m, id) &&
            !std::exchange(isListed[root], true))
          variables.push_back(root);
      }
    });
    for (Id variable : variables) {
      Id array = arrays_[variable] = newArray(storedType(m, variable), m[variable].name);
      if (m[variable].operandCount() > 0)
        m.setOperands(array,
                      {compositeConstant(m, storedType(m, array), std::vector(vertices_, m[variable].operand(0)))});
      makePrivate(m, variable);
    }
    forEachInstruction(m, [&](Id id) {
      b.before(id);
      for (Id& operand : m[id].operands()) operand = fetch(operand, functionOf(m, id));
    });
    removeGlobals(m, [&](Id global) { return bool(arrays_.get(global)); });
    for (Id variable : variables) {
      if (m[variable].parent) m.unlink(variable);
    }
  }

  bool isVertexOutput(Id variable) const {
    return hasDecoration(m, variable, Decoration::PerVertexKHR) && storageAt(m, variable) == StorageClass::Output;
  }

  // A call might write one too.
  size_t lastPhaseWritingVertices() const {
    size_t last = 0;
    IdMap<bool> writes;
    for (Id function : m.functions) {
      forEachInstruction(m, function, [&](Id id) {
        if (m[id].op == Op::Load || m[id].op == Op::AccessChain) return;
        for (Id operand : m[id].operands()) {
          if (isVertexOutput(rootOf(m, operand)) || writes.get(operand)) writes[function] = true;
        }
      });
    }
    for (size_t i = 0; i < phases_.size(); ++i) last = writes.get(phases_[i]) ? i : last;
    return last;
  }

  void play(Id phase, Id invocation) {
    b.store(invocation_, invocation);
    b.emit(Op::FunctionCall, voidType(m), {phase});
  }

  void playAll(size_t phaseCount) {
    for (Id phase : Ids(phases_).first(phaseCount)) {
      for (uint32_t i = 0; i < vertices_; ++i) play(phase, constantFromBits(m, storedType(m, invocation_), i));
    }
  }

  void copyOutputs(Id main, Id patch, Id own) {
    IdMap<bool> isUsed = findUsedGlobals(m);
    for (Id variable : Ids(m.globals).copy()) {
      if (!isStageVariable(m, variable) || storageAt(m, variable) == StorageClass::Input) continue;
      std::optional<BuiltIn> builtIn = builtInOf(m, variable);
      bool isCopied =
          builtIn == BuiltIn::Position || builtIn == BuiltIn::ClipDistance || builtIn == BuiltIn::CullDistance;
      if (builtIn && (!isCopied || !isUsed.get(variable))) continue;
      bool isOfVertex = isVertexOutput(variable);
      Id output = m.globals.emplace_back(m.duplicate(variable));
      if (isOfVertex) m[output].type = pointerType(m, StorageClass::Output, partType(m, storedType(m, variable)));
      removeDecoration(m, output, Decoration::PerVertexKHR);
      makePrivate(m, variable);
      b.beforeTerminator(m.first(isOfVertex ? main : patch));
      b.store(output, b.load(isOfVertex ? b.chain(variable, {own}) : variable));
    }
  }

  Module& m;
  Builder b;
  uint32_t vertices_;
  Id invocation_;
  std::vector<Id> phases_;
  IdMap<Id> arrays_;  // by what they keep
};

}  // namespace

Id splitHull(Module& m, uint32_t outputVertices) { return Hull(m, outputVertices).split(); }

}  // namespace sheen::hlsl
