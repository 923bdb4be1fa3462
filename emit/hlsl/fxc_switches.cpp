// A case that does not fall through leaves the Once. So whatever gets past one If goes on to the next, and a case that
// is fallen into only has to add the earlier one's test to its own:
//
//   switch (x) { case 1: A; case 2: B; break; default: C; }
//   do { if (x == 1) { A; } if (x == 1 || x == 2) { B; break; } C; } while (false);
#include "emit/hlsl/fxc.h"
#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/edit/blocks.h"

namespace sheen::hlsl {
namespace {

struct Case {
  Id entry;    // where the Switch goes
  Id body;     // the same, unless that is a CaseLabel
  Id fallsIn;  // the Branch at the end of the case before
};

struct Plan {
  Id choice;
  std::vector<Case> cases;
};

Plan planSwitch(const Module& m, const Cfg& cfg, Id choice) {
  std::vector<Id> entries = successorsOf(m[choice]).copy();
  auto bodyOf = [&](Id entry) { return m[entry].has(Flag::CaseLabel) ? forwardsTo(m, entry) : entry; };
  std::ranges::sort(entries, {}, [&](Id entry) { return std::pair(cfg.position(bodyOf(entry)), entry.index); });
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  std::vector<Case> cases;
  std::vector<size_t> fallsTo(entries.size(), SIZE_MAX);
  for (Id entry : entries) {
    Case& added = cases.emplace_back(Case{entry, bodyOf(entry)});
    for (Id from : added.body == entry ? Ids() : cfg.predecessors(added.body)) {
      if (from == entry) continue;
      added.fallsIn = terminatorOf(m, from);
      auto after = std::ranges::upper_bound(entries, cfg.position(from), {},
                                            [&](Id other) { return cfg.position(bodyOf(other)); });
      fallsTo[size_t(after - entries.begin()) - 1] = cases.size() - 1;
    }
  }
  // Each just after the one that falls into it.
  Plan plan{choice};
  for (size_t first = 0; first < cases.size(); ++first) {
    for (size_t i = cases[first].fallsIn ? SIZE_MAX : first; i != SIZE_MAX; i = fallsTo[i])
      plan.cases.push_back(cases[i]);
  }
  return plan;
}

// Whether the Switch goes to each of its blocks.
void buildTests(Builder& b, const Inst& choice, IdMap<Id>& tests) {
  Module& m = b.m;
  Id selector = choice.operand(0);
  Id isDefault = boolConstant(m, true);
  for (size_t i = 0; i < caseBlocks(choice).size(); ++i) {
    Id block = caseBlocks(choice)[i];
    if (block == defaultCase(choice)) continue;
    Id value = constantFromBits(m, m.typeOf(selector), caseValue(choice, i));
    Id matches = b.compare(Op::IEqual, selector, value);
    tests[block] = tests.get(block) ? b.apply(Op::LogicalOr, {tests[block], matches}) : matches;
    isDefault = b.apply(Op::LogicalAnd, {isDefault, b.compare(Op::INotEqual, selector, value)});
  }
  tests[defaultCase(choice)] = isDefault;
}

void expand(Module& m, const Plan& plan, IdMap<Id>& tests) {
  Builder b(m);
  Id function = m[m[plan.choice].parent].parent;
  buildTests(b.before(plan.choice), m[plan.choice], tests);
  Id at = newBlock(m, function);
  m.reshape(plan.choice, Op::Once, {mergeOf(m[plan.choice]), at});
  Id test;
  for (size_t i = 0; i < plan.cases.size(); ++i) {
    const Case& arm = plan.cases[i];
    std::vector<Id> arguments = parametersOf(m, at).copy();
    if (i + 1 == plan.cases.size()) {
      b.atEnd(at).branch(arm.fallsIn ? arm.body : arm.entry, arguments);
      break;
    }
    test = arm.fallsIn ? b.atEnd(at).apply(Op::LogicalOr, {test, tests[arm.entry]}) : tests[arm.entry];
    Id enter = newBlock(m, function);
    b.atEnd(enter).branch(arm.fallsIn ? arm.body : arm.entry, arguments);

    // What the next case is passed, by this one or by its label, goes by way of the merge.
    const Case& next = plan.cases[i + 1];
    Id merge = newBlock(m, function);
    std::vector<Id> parameters;
    for (Id parameter : next.fallsIn ? parametersOf(m, next.body) : Ids())
      parameters.push_back(newParameter(m, merge, m.typeOf(parameter), m[parameter].name));
    setParameters(m, merge, parameters);
    Id skip = newBlock(m, function);
    b.atEnd(skip).branch(merge, next.fallsIn ? argumentsOf(m[terminatorOf(m, next.entry)]) : Ids());
    if (next.fallsIn) m[next.fallsIn].operands()[0] = merge;
    b.atEnd(at).emit(Op::If, {}, {test, merge, enter, skip}, {0});
    at = merge;
  }
}

}  // namespace

void expandSwitches(Module& m) {
  if (!m.mayHave(Op::Switch)) return;
  Cfg cfg(m);
  BlockOrder order(m);
  IdMap<Id> tests;
  for (Id function : m.functions) {
    cfg.analyse(function);
    std::vector<Plan> plans;
    for (const Cfg::Block& block : cfg.blocks()) {
      if (Id end = terminatorOf(m, block.id); m[end].op == Op::Switch) plans.push_back(planSwitch(m, cfg, end));
    }
    for (const Plan& plan : plans) expand(m, plan, tests);
    order.restore(function);
  }
}

}  // namespace sheen::hlsl
