#include "ir/analysis/call_cost.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/debug.h"
#include "ir/edit/blocks.h"
#include "ir/edit/clone.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

// About what a call costs to set up and to read.
constexpr uint32_t kSmallFunction = 12;

// Each level moves its callees' instructions again, so a long chain of calls is not flattened whole.
constexpr uint32_t kDeepestInlining = 32;

// Inlined, such a return needs a flag, which costs more than the call did.
bool returnsFromLoop(const Module& m, Cfg& cfg, Id function) {
  cfg.analyse(function);
  return std::any_of(cfg.blocks().begin(), cfg.blocks().end(), [&](const Cfg::Block& block) {
    return block.loop && m[terminatorOf(m, block.id)].op == Op::Return;
  });
}

class Inliner {
 public:
  Inliner(Module& module, const std::function<bool(Id)>& wanted)
      : m(module), b_(module), wanted_(wanted), cloner_(module), order_(module) {}

  void inlineInto(Id function) {
    calls_.clear();
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::FunctionCall && wanted_(id)) calls_.push_back(id);
    });
    if (calls_.empty()) return;
    if (!std::exchange(hasCounted_, true)) callers_ = countCallers(m);
    // From the last, so that splitting a block never moves an instruction twice.
    while (!calls_.empty()) inlineCall(popBack(calls_), function);
    forEachInstruction(m, function, [&](Id id) {
      m.resolveOperands(m[id]);
      if (m[id].op == Op::AccessChain || m[id].op == Op::PtrAccessChain) takeStorageFromBase(m[id]);
    });
    order_.restore(function);
  }

 private:
  // A parameter's storage class may have been another than its argument's.
  void takeStorageFromBase(Inst& chain) {
    spv::StorageClass storage = storageAt(m, chain.operand(0));
    if (storageOf(m, chain.type) != storage) chain.type = pointerType(m, storage, pointee(m, chain.type));
  }

  // Puts the callee's blocks at the end of `function` and returns the first. The last caller takes the originals.
  Id bringBody(Id call, Id function) {
    Id callee = calleeOf(m[call]);
    Id entry = m.first(callee);
    bool isLastCaller = --callers_[callee] == 0;
    for (size_t i = 0; Id parameter : parametersOf(m, entry)) {
      Id argument = m.resolve(callArguments(m[call])[i++]);
      isLastCaller ? m.replace(parameter, argument) : cloner_.substitute(parameter, argument);
    }
    if (!isLastCaller) {
      forEachInstruction(m, callee, [&](Id id) {
        if (m[id].op == Op::FunctionCall) ++callers_[calleeOf(m[id])];
      });
      return cloner_.cloneBlocks(entry, {}, function, {});
    }
    setParameters(m, entry, {});
    for (Id block : m.children(callee)) {
      m.unlink(block);
      m.append(function, block);
    }
    return entry;
  }

  void finishCall(Id call, Ids results) { results.empty() ? m.unlink(call) : m.replace(call, m.resolve(results[0])); }

  void inlineCall(Id call, Id function) {
    Id entry = bringBody(call, function);
    if (m.debug.set) markInlinedAt(m, entry, call);
    Id end = terminatorOf(m, m.last(function));
    if (entry == m.last(function) && m[end].op == Op::Return) {
      for (Id id : m.children(entry)) {
        m.unlink(id);
        if (id != end) m.insertBefore(call, id);
      }
      m.unlink(entry);
      return finishCall(call, m[end].operands());
    }

    Id rest = m.create(Op::Block);
    bool returnsEarly = m[end].op != Op::Return;
    for (Id copy : Module::Children(m, entry)) {
      Id terminator = terminatorOf(m, copy);
      if (m[terminator].op != Op::Return) continue;
      returnsEarly |= terminator != end;
      Ids value = m[terminator].operands();
      value.empty() ? m.reshape(terminator, Op::Branch, {rest}) : m.reshape(terminator, Op::Branch, {rest, value[0]});
    }
    m.append(function, rest);
    moveInstructions(m, m[call].next, rest);
    if (!isVoid(m, m.typeOf(call))) setParameters(m, rest, {newParameter(m, rest, m.typeOf(call))});
    returnsEarly ? b_.after(call).emit(Op::Once, {}, {rest, entry}) : b_.after(call).branch(entry);
    finishCall(call, parametersOf(m, rest));
  }

  Module& m;
  Builder b_;
  const std::function<bool(Id)>& wanted_;
  bool hasCounted_ = false;
  IdMap<uint32_t> callers_;
  Cloner cloner_;
  BlockOrder order_;
  std::vector<Id> calls_;
};

}  // namespace

void inlineCalls(Module& m, const std::function<bool(Id call)>& wanted) {
  if (m.functions.size() < 2) return;
  Inliner inliner(m, wanted);
  for (Id function : m.functions) inliner.inlineInto(function);
  std::erase_if(m.functions, [&](Id function) { return !m.first(function); });
}

void inlineWorthwhileCalls(Module& m) {
  if (m.functions.size() < 2) return;
  IdMap<uint32_t> callers = countCallers(m);
  Cfg cfg(m);
  CallCost cost(m);
  IdMap<uint32_t> depths(m.idBound());
  auto isWorthwhile = [&](Id call, Id callee) {
    uint32_t control = m[callee].literal(0);
    if ((control & spv::FunctionControl::DontInline) != 0 || depths[callee] == kDeepestInlining) return false;
    if ((control & spv::FunctionControl::Inline) != 0) return true;
    if (callers[callee] == 1) return !returnsFromLoop(m, cfg, callee);
    return cost.ofCall(call) <= kSmallFunction;
  };
  inlineCalls(m, [&](Id call) {
    Id callee = calleeOf(m[call]);
    if (!isWorthwhile(call, callee)) return false;
    Id caller = functionOf(m, call);
    depths[caller] = std::max(depths[caller], depths[callee] + 1);
    return true;
  });
}

}  // namespace sheen
