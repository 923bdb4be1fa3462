// Marks from the effects backwards, so that dead cycles go too. Much that looks like an effect only waits for
// something else to be live, and is on its list of dependants:
//
//   a local or private variable   its stores
//   a parameter                   its arguments, from jumps or from live calls
//   a block                       the jumps to it, which matter once its construct or one of its parameters is live
//   a function                    what it returns, which matters once the result of a call is used
//
// A construct is live if anything inside it is. One that is not becomes a jump to its merge.
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/constants.h"
#include "ir/edit/blocks.h"
#include "ir/edit/globals.h"
#include "ir/edit/parameters.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class DeadCode {
 public:
  explicit DeadCode(Module& module)
      : m(module), cfg_(module), order_(module), effects_(findFunctionEffects(module)), states_(module.idBound()) {}

  void run() {
    work_.reserve(64);
    for (Id function : m.functions) survey(function);
    std::vector<Id> roots = uncalledFunctions(m);
    for (Id function : roots) {
      markLive(function);
      for (Id parameter : functionParameters(m, function)) markLive(parameter);
    }
    while (!work_.empty()) spread(popBack(work_));

    // Callers first, while each callee still has all its parameters.
    for (size_t i = m.functions.size(); i-- > 0;) sweep(m.functions[i]);
    removeGlobals(m, [&](Id global) { return isPrivateVariable(global) && isDead(global); });
    if (removedCall_) m.functions = calleesFirst(m, roots);
  }

 private:
  struct State {
    bool isLive = false;
    uint32_t dependants = 0;
    Id enclosing;  // of a block
  };

  bool isDead(Id id) const { return !states_.get(id).isLive; }

  bool isPrivateVariable(Id id) const {
    return m[id].op == Op::Variable && (m[id].parent || storageAt(m, id) == spv::StorageClass::Private);
  }

  void markLive(Id id) {
    if (!std::exchange(states_[id].isLive, true)) work_.push_back(id);
  }

  void markUsed(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::FunctionCall) markLive(calleeOf(inst));
    if (inst.parent || inst.op == Op::Variable) markLive(id);
  }

  void addDependant(Id id, Id dependant) {
    isDead(id) ? lists_.push(states_[id].dependants, dependant.index) : markUsed(dependant);
  }

  void passArguments(Ids arguments, Id block) {
    for (size_t i = 0; i < arguments.size(); ++i) addDependant(m[block].operand(i), arguments[i]);
  }

  void survey(Id function) {
    Id enclosing;
    for (Id block : m.children(function)) {
      if (enclosing && mergeOf(m[enclosing]) == block) enclosing = states_[m[enclosing].parent].enclosing;
      states_[block].enclosing = enclosing;
      for (Id id : m.children(block)) surveyInstruction(id, function);
      if (opensConstruct(m[terminatorOf(m, block)].op)) enclosing = terminatorOf(m, block);
    }
  }

  void surveyInstruction(Id id, Id function) {
    const Inst& inst = m[id];
    if (inst.op == Op::FunctionCall ? !effects_.get(calleeOf(inst)).writes : !hasEffect(inst)) return;
    if (passesArguments(inst.op)) {
      passArguments(argumentsOf(inst), targetOf(inst));
      addDependant(targetOf(inst), id);
      bool neverEnds = inst.op == Op::Loop && m[m.first(mergeOf(inst))].op == Op::Unreachable;
      if (neverEnds) markLive(id);
    } else if (inst.op == Op::Store && !inst.has(Flag::Volatile) && isPrivateVariable(rootOf(m, inst.operand(0)))) {
      addDependant(rootOf(m, inst.operand(0)), id);
    } else if (!opensConstruct(inst.op) && inst.op != Op::Unreachable) {
      if (inst.op == Op::Return && inst.operandCount() > 0) addDependant(function, inst.operand(0));
      markLive(id);
    }
  }

  void spread(Id id) {
    const Inst& inst = m[id];
    lists_.forEach(states_[id].dependants, [&](uint32_t dependant) { markUsed(Id{dependant}); });
    if (inst.op == Op::Block) return;
    if (Id construct = states_[inst.parent].enclosing) markLive(construct);
    switch (inst.op) {
      case Op::FunctionParameter: return markLive(inst.parent);
      case Op::FunctionCall: return passArguments(callArguments(inst), m.first(calleeOf(inst)));
      case Op::Branch:
      case Op::Return: return;
      default:
        for (Id operand : inst.operands().first(inst.op == Op::Loop ? firstArgument(inst) : inst.operandCount())) {
          markUsed(operand);
        }
    }
  }

  void trimCall(Id call) {
    Id callee = calleeOf(m[call]);
    if (isDead(callee)) m[call].type = voidType(m);
    Ids parameters = functionParameters(m, callee);
    dropOperands(m, call, 1, [&](size_t i) { return isDead(parameters[i]); });
  }

  void bypass(Id construct) {
    Id merge = mergeOf(m[construct]);
    std::vector<Id> arguments = parametersOf(m, merge).copy();
    for (Id& argument : arguments) argument = undefinedValue(m, m.typeOf(argument));
    m.reshape(construct, Op::Branch, {merge});
    setArguments(m, construct, arguments);
  }

  void sweep(Id function) {
    bool hasDeadParameter = false;
    bool hasDeadConstruct = false;
    auto isDeadParameter = [&](Id id) { return isDead(id); };
    for (Id block : m.children(function)) {
      Ids parameters = parametersOf(m, block);
      hasDeadParameter |= std::any_of(parameters.begin(), parameters.end(), isDeadParameter);
      for (Id id : m.children(block)) {
        Op op = m[id].op;
        if (!isDead(id)) {
          if (op == Op::FunctionCall) trimCall(id);
          if (op == Op::Return && isDead(function)) m.setOperands(id, {});
        } else if (opensConstruct(op)) {
          bypass(id);
          hasDeadConstruct = true;
        } else if (!isTerminator(op) && !isDebugRecord(op)) {
          removedCall_ |= op == Op::FunctionCall;
          m.unlink(id);
        }
      }
    }
    if (isDead(function)) m[function].type = voidType(m);
    if (hasDeadConstruct) order_.restore(function);
    if (!hasDeadParameter) return;
    cfg_.analyse(function);
    for (const Cfg::Block& block : cfg_.blocks()) removeParameters(m, cfg_, block.id, isDeadParameter);
  }

  Module& m;
  Cfg cfg_;
  BlockOrder order_;
  IdMap<FunctionEffects> effects_;
  IdMap<State> states_;
  Lists lists_;
  std::vector<Id> work_;
  bool removedCall_ = false;
};

}  // namespace

void removeDeadCode(Module& m) { DeadCode(m).run(); }

}  // namespace sheen
