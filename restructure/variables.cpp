// Each edge stores its arguments, and each block loads its parameters once, on entry. Everything else reads those
// snapshots, never the variables, so swaps and lost copies cannot happen. Folding later removes each snapshot that no
// store crosses, and each store of what the variable already holds.
//
// That leaves the choice of variables free, as long as one block's parameters get different ones. It is used to
// rebuild the source's: parameters of one name share a variable, and a value of that name is stored as soon as it is
// made. Some stores move earlier, to keep them out of `for` headers and from between a `case` and the one that falls
// into it. Nothing else may write such a variable in between, so it is exclusive to its parameter.
#include "restructure/variables.h"

#include "ir/analysis/memory.h"
#include "ir/edit/blocks.h"
#include "ir/error.h"

namespace sheen {

ParametersToVariables::LoopTest ParametersToVariables::findTest(Id loop) const {
  const Inst* end = &m[terminatorOf(m, headerOf(m[loop]))];
  while (end->op == Op::Branch && !cfg_[targetOf(*end)].owner && argumentsOf(*end).empty()) {
    end = &m[terminatorOf(m, targetOf(*end))];
  }
  if (end->op != Op::If) return {};
  for (auto [leave, stay] :
       {std::pair(thenBlock(*end), elseBlock(*end)), std::pair(elseBlock(*end), thenBlock(*end))}) {
    if (forwardsTo(m, leave) == mergeOf(m[loop])) return {m.first(leave), stay};
  }
  return {};
}

Id ParametersToVariables::leaderOf(Id parameter) {
  Id leader = parameter;
  while (Id above = slots_.get(leader).leader) leader = above;
  while (parameter != leader) parameter = std::exchange(slots_[parameter].leader, leader);
  return leader;
}

// The instruction before which an argument is stored.
Id ParametersToVariables::placeOfStore(Id jump, Id argument) const {
  const Cfg::Block& from = cfg_.around(jump);
  if (m[from.id].has(Flag::CaseLabel)) return from.enclosing;
  if (!from.loop) return jump;
  const Inst& loop = m[from.loop];
  Id home = m[argument].parent;
  if (jump == tests_.get(headerOf(loop)).exit && (!home || !cfg_.isInside(home, from.loop))) return from.loop;
  bool leavesStep = from.id == continueOf(loop) && from.predecessorCount == 1 && parametersOf(m, from.id).empty();
  return leavesStep && home != from.id ? terminatorOf(m, cfg_.predecessors(from.id)[0]) : jump;
}

void ParametersToVariables::markExclusive(const Cfg::Block& block) {
  for (Id source : cfg_.predecessors(block.id)) {
    Id jump = terminatorOf(m, source);
    for (size_t i = 0; Id argument : argumentsOf(m[jump])) {
      Id place = placeOfStore(jump, argument);
      bool waitsThroughConstruct = place != jump && opensConstruct(m[place].op);
      if (waitsThroughConstruct && m[argument].op != Op::Undef) slots_[m[block.id].operand(i)].isExclusive = true;
      ++i;
    }
  }
}

void ParametersToVariables::shareVariables(Id jump) {
  Ids parameters = parametersOf(m, targetOf(m[jump]));
  for (size_t i = 0; Id argument : argumentsOf(m[jump])) {
    Id parameter = parameters[i++];
    const Inst& source = m[argument];
    bool isKin =
        source.op == Op::FunctionParameter && cfg_.position(source.parent) != 0 && source.name == m[parameter].name;
    if (!isKin || slots_.get(argument).isExclusive || slots_.get(parameter).isExclusive) continue;
    Id first = leaderOf(argument);
    Id second = leaderOf(parameter);
    if (first != second) slots_[second].leader = first;
  }
}

void ParametersToVariables::assignVariables(const Cfg::Block& block) {
  Id opener = block.owner ? block.owner : terminatorOf(m, cfg_.blocks()[block.dominator].id);
  for (Id parameter : parametersOf(m, block.id)) {
    if (isUnstorable(m, m.typeOf(parameter))) {
      failAt(m, opener, "a {} that is chosen at run time cannot be written as text",
             holdsHandle(m, m.typeOf(parameter)) ? "texture or sampler" : "pointer (a variable pointer)");
    }
    Id leader = leaderOf(parameter);
    Id variable = slots_.get(leader).shared;
    if (!variable || slots_.get(variable).lastBlock == block.id) {
      bool isFirst = !variable;
      variable = b_.before(opener).variable(m.typeOf(parameter), m[parameter].name);
      if (isFirst) slots_[leader].shared = variable;
    }
    slots_[variable].lastBlock = block.id;
    slots_[parameter].variable = variable;
  }
}

// The value's users keep its id, which becomes the load.
void ParametersToVariables::storeAtDefinition(Id value, Id parameter) {
  const Inst& inst = m[value];
  if (!inst.name || inst.name != m[parameter].name || !inst.parent || inst.op == Op::FunctionParameter) return;
  if (slots_.get(value).variable || slots_.get(parameter).isExclusive) return;
  // Between a header and its test, the variables must stay as they are for the body's loads.
  if (Id loop = cfg_[inst.parent].loop) {
    Id body = tests_.get(headerOf(m[loop])).body;
    if (body && !cfg_.dominates(body, inst.parent)) return;
  }
  Id variable = slots_.get(parameter).variable;
  Id computed = b_.before(value).insert(m.duplicate(value));
  m[computed].name = {};
  b_.store(variable, computed);
  m.reshape(value, Op::Load, {variable});
  m[value].flags = {};
  slots_[value].variable = variable;
}

void ParametersToVariables::storeArguments(Id jump) {
  Id target = targetOf(m[jump]);
  Ids arguments = argumentsOf(m[jump]);
  // A loop's counters come last, where its `for` header can take one.
  auto isCounter = [&](size_t i) {
    if (m[jump].op != Op::Loop) return false;
    const Inst& back = m[terminatorOf(m, continueOf(m[jump]))];
    return back.op == Op::Branch && m[argumentsOf(back)[i]].parent == back.parent;
  };
  for (bool counters : {false, true}) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (isCounter(i) != counters || m[arguments[i]].op == Op::Undef) continue;
      b_.before(placeOfStore(jump, arguments[i])).store(slots_.get(m[target].operand(i)).variable, arguments[i]);
    }
  }
}

// A header loads once more after its test, so that a snapshot which the body needs does not stand before the test.
void ParametersToVariables::loadParameters(const Cfg::Block& block) {
  Id body = tests_.get(block.id).body;
  Id start = m.first(block.id);
  for (Id parameter : parametersOf(m, block.id)) {
    m.reshape(parameter, Op::Load, {slots_.get(parameter).variable});
    b_.before(start).insert(parameter);
    slots_[parameter].bodyLoad = body ? b_.atStart(body).insert(m.duplicate(parameter)) : Id{};
    hasBodyLoads_ |= bool(body);
  }
}

void ParametersToVariables::useBodyLoads() {
  for (const Cfg::Block& block : cfg_.blocks()) {
    if (!block.loop) continue;
    for (Id id : m.children(block.id)) {
      for (Id& operand : m[id].operands()) {
        Id load = slots_.get(operand).bodyLoad;
        if (load && cfg_.dominates(m[load].parent, block.id)) operand = load;
      }
    }
  }
}

void ParametersToVariables::convert() {
  std::vector<const Cfg::Block*> joins;
  std::vector<Id> jumps;
  for (const Cfg::Block& block : cfg_.blocks().subspan(1)) {
    if (parametersOf(m, block.id).empty()) continue;
    joins.push_back(&block);
    for (Id source : cfg_.predecessors(block.id)) jumps.push_back(cfg_[source].end);
  }
  if (joins.empty()) return;
  for (const Cfg::Block& block : cfg_.blocks()) {
    if (cfg_.isHeader(block.id)) tests_[block.id] = findTest(block.owner);
  }

  for (const Cfg::Block* block : joins) markExclusive(*block);
  for (Id jump : jumps) shareVariables(jump);
  for (const Cfg::Block* block : joins) assignVariables(*block);
  for (Id jump : jumps) {
    for (size_t i = 0; Id argument : argumentsOf(m[jump]))
      storeAtDefinition(argument, m[targetOf(m[jump])].operand(i++));
  }
  // A loop's own stores go last, after any that move up to it, so that its counter's is next to it.
  std::stable_partition(jumps.begin(), jumps.end(), [&](Id jump) { return m[jump].op != Op::Loop; });
  for (Id jump : jumps) storeArguments(jump);
  hasBodyLoads_ = false;
  for (const Cfg::Block* block : joins) loadParameters(*block);
  for (Id jump : jumps) setArguments(m, jump, {});
  for (const Cfg::Block* block : joins) setParameters(m, block->id, {});
  if (hasBodyLoads_) useBodyLoads();
}

}  // namespace sheen
