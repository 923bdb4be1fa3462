// Wegman and Zadeck's algorithm. A value starts as the constant that it first appears to be, and can only fall to
// "varies". Since that is final, a user is recorded only with the operands that are still constant when it is met.
#include <queue>

#include "ir/constants.h"
#include "ir/edit/parameters.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"
#include "ir/simplify.h"

namespace sheen {
namespace {

class Propagator {
 public:
  explicit Propagator(Module& module) : m(module), cfg_(module), facts_(module.idBound()) {}

  void propagate(Id function) {
    cfg_.analyse(function);
    users_.clear();
    reach(m.first(function));
    while (!blocks_.empty() || !changed_.empty()) {
      if (!changed_.empty()) {
        users_.forEach(std::exchange(facts_[popBack(changed_)].users, 0), [&](uint32_t user) { evaluate(Id{user}); });
        continue;
      }
      Id block = cfg_.blocks()[blocks_.top()].id;
      blocks_.pop();
      for (Id id : m.children(block)) meetInstruction(id);
    }
    apply(function);
  }

 private:
  struct Fact {
    bool isMet = false;  // for a block: it can run
    Id constant;         // none if the value varies
    uint32_t users = 0;
  };

  Id constantOf(Id value) const { return isConstant(m, value) ? value : facts_.get(value).constant; }

  void reach(Id block) {
    if (!std::exchange(facts_[block].isMet, true)) blocks_.push(cfg_.position(block));
  }

  void learn(Id value, Id constant) {
    Fact& fact = facts_[value];
    if (!std::exchange(fact.isMet, true)) {
      fact.constant = constant;
    } else if (fact.constant && fact.constant != constant) {
      fact.constant = {};
      changed_.push_back(value);
    }
  }

  void meetInstruction(Id id) {
    const Inst& inst = m[id];
    if (passesArguments(inst.op)) {
      for (size_t i = 0; Id argument : argumentsOf(inst)) {
        Id parameter = m[targetOf(inst)].operand(i++);
        watch(argument, parameter);
        learn(parameter, constantOf(argument));
      }
    } else {
      for (Id operand : inst.operands()) watch(operand, id);
    }
    evaluate(id);
  }

  void watch(Id value, Id user) {
    if (facts_.get(value).constant) users_.push(facts_[value].users, user.index);
  }

  void evaluate(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::FunctionParameter) return learn(id, {});  // one of its arguments has come to vary
    bool varies = facts_.get(id).isMet && !facts_.get(id).constant;
    if (!isTerminator(inst.op)) return learn(id, varies ? Id{} : compute(inst));
    Id selector = inst.op == Op::If || inst.op == Op::Switch ? constantOf(inst.operand(0)) : Id{};
    if (selector) return reach(takenSuccessor(inst, constantBits(m, selector)));
    for (Id successor : successorsOf(inst)) reach(successor);
  }

  // Asks simplify(), on a scratch copy that has the constants for operands.
  Id compute(const Inst& inst) {
    if (traits(inst.op).effect != Effect::None || inst.op == Op::AccessChain || inst.operandCount() == 0) return {};
    bool needsAll = inst.op != Op::LogicalAnd && inst.op != Op::LogicalOr && inst.op != Op::Select;
    operands_.clear();
    for (Id operand : inst.operands()) {
      Id constant = constantOf(operand);
      if (!constant && needsAll) return {};
      operands_.push_back(constant ? constant : operand);
    }
    if (!scratch_) m.append(m.create(Op::Block), scratch_ = m.create(Op::Nop));
    m.reshape(scratch_, inst.op, operands_, inst.literals());
    m[scratch_].type = inst.type;
    Id result = simplify(m, scratch_);
    return isConstant(m, result) ? result : Id{};
  }

  void apply(Id function) {
    for (const Cfg::Block& block : cfg_.blocks()) {
      for (Id parameter : parametersOf(m, block.id)) {
        if (Id constant = facts_.get(parameter).constant) m.replace(parameter, constant);
      }
      removeReplacedParameters(m, cfg_, block.id);
    }
    forEachInstruction(m, function, [&](Id id) {
      Id constant = facts_.get(id).constant;
      constant ? m.replace(id, constant) : m.resolveOperands(m[id]);
    });
  }

  Module& m;
  Cfg cfg_;
  IdMap<Fact> facts_;
  Lists users_;
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> blocks_;  // earliest first
  std::vector<Id> changed_;
  std::vector<Id> operands_;
  Id scratch_;
};

}  // namespace

void propagateConstants(Module& m) {
  std::optional<Propagator> propagator;
  for (Id function : m.functions) {
    // In a single block, simplifyInstructions() finds all the same constants.
    if (m.first(function) != m.last(function)) (propagator ? *propagator : propagator.emplace(m)).propagate(function);
  }
}

}  // namespace sheen
