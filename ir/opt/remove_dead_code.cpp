// Marks from the effects backwards, so that dead cycles go too. A store to a local or private variable is no effect of
// its own: it comes alive with the variable, when something else needs that.
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/edit/globals.h"
#include "ir/edit/parameters.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class DeadCode {
 public:
  explicit DeadCode(Module& module)
      : m(module), cfg_(module), effects_(findFunctionEffects(module)), states_(module.idBound()) {}

  void run() {
    work_.reserve(64);
    forEachInstruction(m, [&](Id id) { survey(id); });
    while (!work_.empty()) {
      Id id = popBack(work_);
      const Inst& inst = m[id];
      for (Id operand : inst.operands()) markLive(operand);
      lists_.forEach(states_[id].dependants, [&](uint32_t dependant) { markLive(Id{dependant}); });
    }
    bool removedCall = false;
    for (Id function : m.functions) removedCall |= sweep(function);
    removeGlobals(m, [&](Id global) { return isPrivateVariable(global) && !states_[global].isLive; });
    if (removedCall && !m.entryPoints.empty()) orderFunctions(m);
  }

 private:
  struct State {
    bool isLive = false;
    uint32_t dependants = 0;  // a variable's stores, or a parameter's arguments
  };

  bool isPrivateVariable(Id id) const {
    return m[id].op == Op::Variable && (m[id].parent || storageAt(m, id) == spv::StorageClass::Private);
  }

  void markLive(Id id) {
    Op op = m[id].op;
    if ((m[id].parent || op == Op::Variable) && op != Op::Block && !std::exchange(states_[id].isLive, true))
      work_.push_back(id);
  }

  void survey(Id id) {
    const Inst& inst = m[id];
    if (passesArguments(inst.op)) {
      states_[id].isLive = true;
      for (size_t i = 0; Id argument : argumentsOf(inst))
        lists_.push(states_[m[targetOf(inst)].operand(i++)].dependants, argument.index);
    } else if (inst.op == Op::Store && !inst.has(Flag::Volatile) && isPrivateVariable(rootOf(m, inst.operand(0)))) {
      lists_.push(states_[rootOf(m, inst.operand(0))].dependants, id.index);
    } else if (inst.op == Op::FunctionCall ? effects_.get(calleeOf(inst)).writes : hasEffect(inst)) {
      markLive(id);
    }
  }

  bool sweep(Id function) {
    bool removedCall = false;
    bool hasDeadParameter = false;
    auto isDead = [&](Id id) { return !states_[id].isLive; };
    for (Id block : m.children(function)) {
      Ids parameters = parametersOf(m, block);
      hasDeadParameter |= block != m.first(function) && std::any_of(parameters.begin(), parameters.end(), isDead);
      for (Id id : m.children(block)) {
        if (!isDead(id)) continue;
        removedCall |= m[id].op == Op::FunctionCall;
        m.unlink(id);
      }
    }
    if (hasDeadParameter) {
      cfg_.analyse(function);
      for (const Cfg::Block& block : cfg_.blocks().subspan(1)) removeParameters(m, cfg_, block.id, isDead);
    }
    return removedCall;
  }

  Module& m;
  Cfg cfg_;
  IdMap<FunctionEffects> effects_;
  IdMap<State> states_;
  Lists lists_;
  std::vector<Id> work_;
};

}  // namespace

void removeDeadCode(Module& m) { DeadCode(m).run(); }

}  // namespace sheen
