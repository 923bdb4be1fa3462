// Wegman and Zadeck's algorithm, over the whole module. A value starts as what it first appears to be, and can only
// fall towards "varies" (see facts.h). Since that is final, a user is recorded only with operands that can still fall.
//
// Besides values, a fact is kept for each function, of what it returns, and for each local or private variable, of all
// that is ever stored in it.
#include "ir/analysis/call_graph.h"
#include "ir/analysis/facts.h"
#include "ir/analysis/memory.h"
#include "ir/debug.h"
#include "ir/edit/blocks.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class Propagator {
 public:
  explicit Propagator(Module& module) : m(module), order_(module), states_(module.idBound()) {}

  void run() {
    for (Id global : m.globals) {
      if (m[global].op == Op::Variable && storageAt(m, global) == spv::StorageClass::Private) meetVariable(global);
    }
    std::vector<Id> roots = uncalledFunctions(m);
    for (Id function : roots) reach(m.first(function));
    while (!cursors_.empty() || !fallen_.empty()) {
      fallen_.empty() ? meetInstructions(popBack(cursors_)) : revisitUsers(popBack(fallen_));
    }
    bool removedEdge = false;
    for (Id function : m.functions) removedEdge |= apply(function);
    if (removedEdge) m.functions = calleesFirst(m, roots);
  }

 private:
  struct State {
    bool isMet = false;  // for a block: it can run
    Id fact;
    uint32_t users = 0;
  };

  Id factOf(Id value) const {
    const Inst& inst = m[value];
    return !inst.parent ? facts::ofDeclaration(m, value) : inst.op == Op::Variable ? Id{} : states_.get(value).fact;
  }

  void reach(Id block) {
    if (!std::exchange(states_[block].isMet, true)) cursors_.push_back(m.first(block));
  }

  void learn(Id id, Id fact) {
    State& state = states_[id];
    if (!std::exchange(state.isMet, true)) {
      state.fact = fact;
    } else if (state.fact && std::exchange(state.fact, facts::meet(m, state.fact, fact)) != state.fact) {
      fallen_.push_back(id);
    }
  }

  void watch(Id id, Id user) {
    if (states_.get(id).fact) lists_.push(states_[id].users, user.index);
  }

  // Whatever `value` is or comes to be, `receiver` may be too.
  void flow(Id value, Id receiver) {
    learn(receiver, factOf(value));
    if (!states_.get(value).fact) return;
    flows_.emplace_back(value, receiver);
    lists_.push(states_[value].users, kIsFlow | uint32_t(flows_.size() - 1));
  }

  void revisitUsers(Id id) {
    lists_.forEach(states_[id].users, [&](uint32_t user) {
      if ((user & kIsFlow) == 0) return evaluate(Id{user});
      auto [value, receiver] = flows_[user & ~kIsFlow];
      learn(receiver, factOf(value));
    });
    if (!states_[id].fact) states_[id].users = 0;
  }

  void meetVariable(Id id) {
    learn(id, m[id].operandCount() > 0 ? factOf(m[id].operand(0)) : undefinedValue(m, storedType(m, id)));
  }

  void passArguments(Ids arguments, Id block) {
    for (size_t i = 0; i < arguments.size(); ++i) flow(arguments[i], m[block].operand(i));
    reach(block);
  }

  // To the end of the block, or to a call: what follows that waits until the callee has been seen.
  void meetInstructions(Id first) {
    Id before = m.previous(first);
    if (m[before].op == Op::FunctionCall) meetResult(before);
    for (Id id = first; id; id = m[id].next) {
      const Inst& inst = m[id];
      if (inst.op == Op::Load || inst.op == Op::Store) {
        meetAccess(id);
      } else if (inst.op == Op::Variable) {
        meetVariable(id);
      } else if (inst.op == Op::FunctionCall) {
        noteEscapes(inst);
        cursors_.push_back(inst.next);
        return passArguments(callArguments(inst), m.first(calleeOf(inst)));
      } else if (inst.op != Op::AccessChain) {
        meetOther(id);
      }
    }
  }

  void meetResult(Id call) {
    if (isVoid(m, m.typeOf(call))) return;
    Id callee = calleeOf(m[call]);
    learn(callee, undefinedValue(m, m.typeOf(call)));
    watch(callee, call);
    evaluate(call);
  }

  void meetOther(Id id) {
    const Inst& inst = m[id];
    if (traits(inst.op).fold && !factOf(inst.operand(0)) && !isBool(m, inst.type)) return;  // most instructions
    noteEscapes(inst);
    if (passesArguments(inst.op)) return passArguments(argumentsOf(inst), targetOf(inst));
    if (inst.op == Op::Return && inst.operandCount() > 0) return flow(inst.operand(0), m[inst.parent].parent);
    for (Id operand : inst.operands()) watch(operand, id);
    evaluate(id);
  }

  // An address that goes anywhere but to a load or a store could be written through.
  void noteEscape(Id operand) {
    Id root = rootOf(m, operand);
    if (m[root].op == Op::Variable) learn(root, {});
  }

  void noteEscapes(const Inst& inst) {
    for (Id operand : inst.operands()) noteEscape(operand);
  }

  void meetAccess(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Store) noteEscape(inst.operand(1));
    Id root = rootOf(m, inst.operand(0));
    if (m[root].op != Op::Variable || !states_.get(root).fact) return;
    if (inst.has(Flag::Volatile)) return learn(root, {});
    watch(inst.op == Op::Load ? root : inst.operand(1), id);
    for (Id index : accessPath(m, inst.operand(0)).indices) watch(index, id);
    evaluate(id);
  }

  void evaluateAccess(Id id) {
    const Inst& inst = m[id];
    auto [variable, indices] = accessPath(m, inst.operand(0));
    Id whole = storedType(m, variable);
    path_.clear();
    for (Id type = whole; Id index : indices) {
      uint64_t number = uniformBits(m, factOf(index)).value_or(UINT64_MAX);
      if (number >= partCount(m, type)) break;
      path_.push_back(uint32_t(number));
      type = partType(m, type, number);
    }
    bool isExact = path_.size() == indices.size();
    if (inst.op == Op::Load) return learn(id, isExact ? facts::part(m, states_[variable].fact, path_) : Id{});
    Id stored = isExact ? factOf(inst.operand(1)) : Id{};
    learn(variable, facts::withPart(m, whole, path_.empty() ? Id{} : undefinedValue(m, whole), path_, stored));
  }

  void evaluate(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Load || inst.op == Op::Store) return evaluateAccess(id);
    if (inst.op == Op::FunctionCall) return learn(id, states_[calleeOf(inst)].fact);
    if (isTerminator(inst.op)) {
      Id selector = inst.op == Op::If || inst.op == Op::Switch ? factOf(inst.operand(0)) : Id{};
      if (m[selector].op == Op::Constant) return reach(takenSuccessor(inst, constantBits(m, selector)));
      for (Id successor : successorsOf(inst)) reach(successor);
    } else if (traits(inst.op).effect == Effect::None) {
      operands_.clear();
      for (Id operand : inst.operands()) operands_.push_back(factOf(operand));
      learn(id, facts::evaluate(m, inst, operands_));
    }
  }

  Id constantOf(Id value) const {
    Id fact = states_.get(value).fact;
    return fact && isConstant(m, fact) && m[value].op != Op::Variable && m[value].op != Op::Function ? fact : Id{};
  }

  // Parameters and calls that are left without a use are for removeDeadCode().
  bool apply(Id function) {
    bool removedEdge = false;
    for (Id block : m.children(function)) {
      for (Id id : m.children(block)) {
        if (constantOf(id) && m[id].op != Op::FunctionCall) m.unlink(id);
        for (Id& operand : m[id].operands()) {
          if (Id constant = constantOf(operand)) operand = constant;
        }
        if (m[id].op == Op::DebugValue && constantOf(subjectOf(m, id))) setSubject(m[id], constantOf(subjectOf(m, id)));
      }
      removedEdge |= foldConstantChoice(m, terminatorOf(m, block));
    }
    if (removedEdge) order_.restore(function);
    return removedEdge;
  }

  static constexpr uint32_t kIsFlow = 1U << 31;  // a user that is an index into flows_, not an instruction

  Module& m;
  BlockOrder order_;
  IdMap<State> states_;
  Lists lists_;
  std::vector<std::pair<Id, Id>> flows_;
  std::vector<Id> cursors_;
  std::vector<Id> fallen_;
  std::vector<Id> operands_;
  std::vector<uint32_t> path_;
};

}  // namespace

void propagateConstants(Module& m) { Propagator(m).run(); }

}  // namespace sheen
