#include <string>

#include "ir/analysis/memory.h"
#include "ir/debug.h"
#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t kLongestArray = 64;

class Splitter {
 public:
  Splitter(Module& module, Variables which) : m(module), which_(which) {}

  // Parts may be aggregates again, so this goes round once for each level.
  void split(Id function) {
    while (findCandidates(function)) rewriteFunction(m, function, [&](Builder& b, Id id) { return rewrite(b, id); });
  }

 private:
  enum class State : uint8_t { Stays, UsedWhole, Splits };

  struct Variable {
    State state = State::Stays;
    uint32_t firstPart = 0;
  };

  bool isEligible(Id type) const {
    if (!isAggregate(m, type) || partCount(m, type) == 0) return false;
    if (holdsHandle(m, type)) return true;
    return which_ == Variables::All && (isStruct(m, type) || partCount(m, type) <= kLongestArray);
  }

  bool findCandidates(Id function) {
    candidates_.clear();
    forEachInstruction(m, function, [&](Id id) {
      const Inst& inst = m[id];
      if (inst.op == Op::Variable && isEligible(storedType(m, id))) {
        variables_[id].state = holdsHandle(m, storedType(m, id)) ? State::Splits : State::UsedWhole;
        candidates_.push_back(id);
      }
      if (candidates_.empty()) return;
      for (size_t i = 0; i < inst.operandCount(); ++i) {
        if (variables_.get(inst.operand(i)).state != State::Stays) noteUse(inst, i);
      }
    });
    return std::any_of(candidates_.begin(), candidates_.end(), [&](Id id) { return splits(id); });
  }

  void noteUse(const Inst& user, size_t operand) {
    Id variable = user.operand(operand);
    State& state = variables_[variable].state;
    if (user.op == Op::AccessChain) {
      bool isKnownPart = uniformBits(m, user.operand(1)).value_or(UINT64_MAX) < partCount(m, storedType(m, variable));
      state = isKnownPart ? State::Splits : State::Stays;
    } else if ((user.op != Op::Load && user.op != Op::Store) || operand != 0 || user.has(Flag::Volatile)) {
      state = State::Stays;
    }
  }

  bool splits(Id id) const { return variables_.get(id).state == State::Splits; }
  Id part(Id variable, uint64_t index) const { return parts_[variables_.get(variable).firstPart + index]; }

  Name nameOfPart(Id variable, uint32_t index) {
    Id type = storedType(m, variable);
    if (!sourceName(m, variable)) return {};
    std::string suffix(isStruct(m, type) ? m.nameOf(members(m, type)[index]) : "");
    return m.strings.intern(std::string(m.nameOf(variable)) + "_" + (suffix.empty() ? std::to_string(index) : suffix));
  }

  Id declareParts(Builder& b, Id record) {
    Id variable = subjectOf(m, record);
    std::vector<Id> operands = Ids(m[record].operands()).copy();
    operands.emplace_back();
    for (uint32_t i = 0; i < partCount(m, storedType(m, variable)); ++i) {
      operands.back() = uintConstant(m, i);
      b.emit(Op::DebugDeclare, {}, operands, {part(variable, i).index});
    }
    return erased(m, record);
  }

  Id rewrite(Builder& b, Id id) {
    const Inst& inst = m[id];
    // A record above its variable has no parts to name yet, and is dropped with the variable.
    if (inst.op == Op::DebugDeclare && splits(subjectOf(m, id)) && !m[subjectOf(m, id)].parent)
      return declareParts(b, id);
    if (splits(id)) {
      Id type = storedType(m, id);
      variables_[id].firstPart = uint32_t(parts_.size());
      for (uint32_t i = 0; i < partCount(m, type); ++i)
        parts_.push_back(b.variable(partType(m, type, i), nameOfPart(id, i)));
      return erased(m, id);
    }
    if (inst.operandCount() == 0 || !splits(inst.operand(0))) return {};
    Id variable = inst.operand(0);
    if (inst.op == Op::AccessChain)
      return b.chain(part(variable, constantBits(m, inst.operand(1))), inst.operands().subspan(2));
    if (inst.op == Op::Load) return b.generate(inst.type, [&](uint32_t i) { return b.load(part(variable, i)); });
    for (uint32_t i = 0; i < partCount(m, storedType(m, variable)); ++i)
      b.store(part(variable, i), b.extract(inst.operand(1), i));
    return erased(m, id);
  }

  Module& m;
  Variables which_;
  IdMap<Variable> variables_;
  std::vector<Id> candidates_;
  std::vector<Id> parts_;
};

}  // namespace

void splitAggregates(Module& m, Variables which) {
  Splitter splitter(m, which);
  for (Id function : m.functions) splitter.split(function);
}

}  // namespace sheen
