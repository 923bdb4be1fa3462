#include "ir/edit/dominance_repair.h"

#include <unordered_map>

#include "ir/analysis/memory.h"
#include "ir/builder.h"

namespace sheen {
namespace {

class Repair {
 public:
  Repair(Module& module, const Cfg& cfg, const std::function<bool(Id, Id)>& isCutOff)
      : m(module), b_(module), cfg_(cfg), isCutOff_(isCutOff), entry_(cfg.blocks()[0].id) {}

  void run() {
    for (const Cfg::Block& block : cfg_.blocks()) {
      for (Id id : m.children(block.id)) repairOperands(id);
    }
  }

 private:
  void repairOperands(Id user) {
    for (Id& operand : m[user].operands()) {
      const Inst& definition = m[operand];
      if (definition.parent && definition.op != Op::Block && isCutOff_(definition.parent, m[user].parent)) {
        operand = recover(operand, user);
      }
    }
  }

  Id recover(Id value, Id user) {
    if (m[value].op == Op::Variable) {
      m.unlink(value);
      return b_.atStart(entry_).insert(value);
    }
    bool isRebuilt = m[value].op == Op::AccessChain || isUnstorable(m, m.typeOf(value));
    if (isRebuilt && m[value].op != Op::FunctionParameter) {
      Id copy = b_.before(user).insert(m.duplicate(value));
      repairOperands(copy);
      return copy;
    }
    auto known = carriers_.find(value.index);
    if (known == carriers_.end()) {
      Id carrier = b_.atStart(entry_).variable(m.typeOf(value), m[value].name);
      if (m[value].op != Op::FunctionParameter) m[value].name = {};
      (m[value].op == Op::FunctionParameter ? b_.atStart(m[value].parent) : b_.after(value)).store(carrier, value);
      known = carriers_.emplace(value.index, carrier).first;
    }
    return b_.before(user).load(known->second);
  }

  Module& m;
  Builder b_;
  const Cfg& cfg_;
  const std::function<bool(Id, Id)>& isCutOff_;
  Id entry_;
  std::unordered_map<uint32_t, Id> carriers_;  // few, so not a side table
};

}  // namespace

void repairDominance(Module& m, const Cfg& cfg) {
  bridgeUses(m, cfg, [&](Id definition, Id use) { return !cfg.dominates(definition, use); });
}

void bridgeUses(Module& m, const Cfg& cfg, const std::function<bool(Id definition, Id use)>& isCutOff) {
  Repair(m, cfg, isCutOff).run();
}

}  // namespace sheen
