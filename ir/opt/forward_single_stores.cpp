// A variable that is stored to once, as a whole, needs no joins: each load that the store dominates takes its value.
// Unlike mem2reg this also sees through indices that vary, where the value is a vector, a constant table, or a copy of
// memory that never changes.
#include "ir/analysis/cfg.h"
#include "ir/analysis/memory.h"
#include "ir/debug.h"
#include "ir/edit/rewrite.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

class Forwarder {
 public:
  explicit Forwarder(Module& module) : m(module), cfg_(module), variables_(module.idBound()) {}

  void run(Id function) {
    candidates_.clear();
    loads_.clear();
    forEachInstruction(m, function, [&](Id id) { survey(id); });
    std::erase_if(candidates_, [&](Id variable) { return !storeOf(variable); });
    if (candidates_.empty()) return;
    cfg_.analyse(function);
    Builder b(m);
    for (Id load : loads_) forward(b, load);
    for (Id variable : candidates_) settle(b, variable);
    rewriteFunction(m, function, [&](Builder&, Id id) { return isOrphanedChain(m[id]) ? erased(m, id) : Id{}; });
  }

 private:
  struct Variable {
    Id store;
    bool isRuledOut = false;
    bool isStillRead = false;
  };

  Id storeOf(Id variable) const { return variables_.get(variable).isRuledOut ? Id{} : variables_.get(variable).store; }

  bool isOrphanedChain(const Inst& inst) const {
    return inst.op == Op::AccessChain && isRemoved_.get(rootOf(m, inst.operand(0)));
  }

  void survey(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Variable) candidates_.push_back(id);
    if (inst.op == Op::AccessChain || traits(inst.op).fold) return;
    declared_.note(m, id);
    for (size_t i = 0; i < inst.operandCount(); ++i) {
      Id root = rootOf(m, inst.operand(i));
      if (!isLocalVariable(m, root)) continue;
      Variable& variable = variables_[root];
      bool isPlain = i == 0 && !inst.has(Flag::Volatile);
      if (isPlain && inst.op == Op::Load) {
        variable.store ? loads_.push_back(id) : void(variable.isStillRead = true);
      } else if (isPlain && inst.op == Op::Store && inst.operand(0) == root && !variable.store) {
        variable.store = id;
      } else {
        variable.isRuledOut = true;
      }
    }
  }

  // None if that would need the variable.
  Id partOf(Builder& b, Id value, Ids indices, Id wanted) {
    for (size_t i = 0; i < indices.size(); ++i) {
      Id type = m.typeOf(value);
      if (std::optional<uint64_t> index = uniformBits(m, indices[i]); index && *index < partCount(m, type)) {
        value = b.extract(value, uint32_t(*index));
      } else if (isVector(m, type)) {
        value = b.make(Op::VectorExtractDynamic, wanted, {value, indices[i]});
      } else {
        return partOfOriginal(b, value, indices.subspan(i), wanted);
      }
    }
    return value;
  }

  Id partOfOriginal(Builder& b, Id copy, Ids indices, Id wanted) {
    std::vector<Id> path = indices.copy();
    for (; m[copy].op == Op::CompositeExtract || m[copy].op == Op::CopyLogical; copy = m.resolve(m[copy].operand(0))) {
      for (size_t i = m[copy].literalCount(); i-- > 0;)
        path.insert(path.begin(), intConstant(m, int32_t(m[copy].literal(i))));
    }
    const Inst& load = m[copy];
    if (load.op != Op::Load || load.has(Flag::Volatile) || !isReadOnly(m, load.operand(0))) return {};
    Id address = b.chain(m.resolve(load.operand(0)), path);
    return storedType(m, address) == wanted ? b.load(address) : Id{};
  }

  void forward(Builder& b, Id load) {
    auto [variable, indices] = accessPath(m, m[load].operand(0));
    Id store = storeOf(variable);
    if (!store) return;
    for (Id& index : indices) index = m.resolve(index);
    Id stored = m.resolve(m[store].operand(1));
    if (m[stored].parent && !m[stored].name) m[stored].name = sourceName(m, variable);
    bool isDominated = cfg_.dominates(m[store].parent, m[load].parent);
    Id value = isDominated ? partOf(b.before(load), stored, indices, m.typeOf(load)) : Id{};
    value ? m.replace(load, value) : void(variables_[variable].isStillRead = true);
  }

  // Front ends copy a table to a new variable for each look-up. One copy, made at the start, serves them all.
  void shareTable(Builder& b, Id variable, Id store) {
    Id entry = cfg_.blocks()[0].id;
    Id table = m.resolve(m[store].operand(1));
    m.unlink(store);
    if (Id copy = copies_.get(table); m[copy].parent == entry) return m.replace(variable, copy);
    copies_[table] = variable;
    m.unlink(variable);
    b.atStart(entry).insert(variable);
    b.insert(store);
  }

  void settle(Builder& b, Id variable) {
    Id store = storeOf(variable);
    Id value = m.resolve(m[store].operand(1));
    if (!variables_[variable].isStillRead) {
      declared_.describe(b.before(store), variable, value);
      isRemoved_[variable] = true;
      m.unlink(store);
      m.unlink(variable);
    } else if (isConstant(m, value)) {
      shareTable(b, variable, store);
    }
  }

  Module& m;
  Cfg cfg_;
  DeclaredVariables declared_;
  IdMap<Variable> variables_;
  IdMap<bool> isRemoved_;
  IdMap<Id> copies_;  // by table
  std::vector<Id> candidates_;
  std::vector<Id> loads_;  // those that come after their variable's store
};

}  // namespace

void forwardSingleStores(Module& m) {
  Forwarder forwarder(m);
  for (Id function : m.functions) forwarder.run(function);
}

}  // namespace sheen
