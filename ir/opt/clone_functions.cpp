// Calls that pass the same constants get a copy of the function to themselves, if those constants fold half of it away.
#include <map>

#include "ir/analysis/call_cost.h"
#include "ir/analysis/call_graph.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/edit/clone.h"
#include "ir/edit/parameters.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t kMostClones = 4;  // of one function

class FunctionCloner {
 public:
  explicit FunctionCloner(Module& module) : m(module), cost_(module), cloner_(module) {}

  void visit(Id call) {
    std::vector<uint32_t> key;  // the callee, and each argument that is constant
    for (Id operand : m[call].operands()) key.push_back(key.empty() || isConstant(m, operand) ? operand.index : 0);
    if (std::all_of(key.begin() + 1, key.end(), [](uint32_t constant) { return constant == 0; })) return;
    auto [known, isNew] = clones_.try_emplace(key);
    if (isNew && pays(call)) known->second = clone(call);
    if (!known->second) return;
    m[call].operands()[0] = known->second;
    dropOperands(m, call, 1, [&](size_t i) { return key[i + 1] != 0; });
  }

 private:
  bool pays(Id call) {
    Id callee = calleeOf(m[call]);
    return counts_.get(callee) < kMostClones && 2 * cost_.ofCall(call) <= cost_.ofFunction(callee);
  }

  Id clone(Id call) {
    Id callee = calleeOf(m[call]);
    ++counts_[callee];
    for (size_t i = 0; Id argument : callArguments(m[call])) {
      if (isConstant(m, argument)) cloner_.substitute(functionParameters(m, callee)[i], argument);
      ++i;
    }
    Id copy = m.duplicate(callee);
    cloner_.cloneBlocks(m.first(callee), {}, copy, {});
    return copy;
  }

  Module& m;
  CallCost cost_;
  Cloner cloner_;
  std::map<std::vector<uint32_t>, Id> clones_;
  IdMap<uint32_t> counts_;
};

}  // namespace

void cloneFunctions(Module& m) {
  if (m.functions.size() < 2) return;
  std::vector<Id> roots = uncalledFunctions(m);
  uint32_t revision = m.revision();
  FunctionCloner cloner(m);
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::FunctionCall) cloner.visit(id);
  });
  if (m.revision() != revision) m.functions = calleesFirst(m, roots);
}

}  // namespace sheen
