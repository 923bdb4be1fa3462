#include "ir/analysis/call_graph.h"

#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"
#include "ir/control.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen {

std::vector<Id> calleesFirst(const Module& m, Ids roots) {
  if (!m.mayHave(Op::FunctionCall) && roots.size() == 1) return roots.copy();
  enum class State : uint8_t { Unseen, Open, Done };
  struct Step {
    Id function;
    bool leaving;
  };
  // A function's latest call, and before each call the one before it.
  IdMap<Id> earlierCall(m.idBound());
  forEachWith(m, Op::FunctionCall,
              [&](Id call) { earlierCall[call] = std::exchange(earlierCall[functionOf(m, call)], call); });
  IdMap<State> states(m.idBound());
  std::vector<Id> order;
  std::vector<Step> stack;
  for (size_t i = roots.size(); i-- > 0;) stack.push_back({roots[i], false});

  while (!stack.empty()) {
    Step step = popBack(stack);
    if (step.leaving) {
      states[step.function] = State::Done;
      order.push_back(step.function);
    } else if (states[step.function] == State::Unseen) {
      states[step.function] = State::Open;
      stack.push_back({step.function, true});
      for (Id id = earlierCall[step.function]; id; id = earlierCall[id]) {
        Id callee = calleeOf(m[id]);
        if (states[callee] == State::Open) failAt(m, id, "recursion: function '{}' calls itself", m.nameOf(callee));
        if (states[callee] == State::Unseen) stack.push_back({callee, false});
      }
    }
  }
  return order;
}

std::vector<Id> uncalledFunctions(const Module& m) {
  std::vector<Id> roots = m.entryPoints;
  for (Id& root : roots) root = entryFunction(m, root);
  if (!roots.empty()) return roots;
  roots = m.functions;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::FunctionCall) std::erase(roots, calleeOf(m[id]));
  });
  return roots;
}

void orderFunctions(Module& m) { m.functions = calleesFirst(m, uncalledFunctions(m)); }

IdMap<uint32_t> countCallers(const Module& m) {
  IdMap<uint32_t> callers(m.idBound());
  for (Id entryPoint : m.entryPoints) ++callers[entryFunction(m, entryPoint)];
  forEachInFunctions(m, {Op::FunctionCall}, [&](Id call) { ++callers[calleeOf(m[call])]; });
  return callers;
}

IdMap<FunctionEffects> findFunctionEffects(const Module& m) {
  IdMap<FunctionEffects> all;
  // Nothing calls the last function, which is usually the largest.
  for (Id function : Ids(m.functions).first(m.functions.size() - 1)) {
    FunctionEffects effects;
    forEachInstruction(m, function, [&](Id id) {
      const Inst& inst = m[id];
      if (inst.op == Op::FunctionCall) {
        FunctionEffects callee = all.get(calleeOf(inst));
        effects.writes |= callee.writes;
        effects.reads |= callee.reads;
        effects.converges |= callee.converges;
        effects.kills |= callee.kills;
      } else if (isTerminator(inst.op)) {
        effects.kills |= endsInvocation(inst.op);
      } else if (inst.op == Op::Load && !inst.has(Flag::Volatile)) {
        effects.reads |= !isLocalVariable(m, rootOf(m, inst.operand(0))) && !isReadOnly(m, inst.operand(0));
      } else if (inst.op != Op::Store || !isLocalVariable(m, rootOf(m, inst.operand(0)))) {
        effects.reads |= traits(inst).effect == Effect::Reads;
        effects.writes |= hasEffect(inst);
        effects.converges |= traits(inst).convergence != Convergence::None;
      }
    });
    effects.writes |= effects.kills;
    all[function] = effects;
  }
  return all;
}

}  // namespace sheen
