#include "ir/analysis/trip_count.h"

#include "ir/analysis/facts.h"
#include "ir/constants.h"

namespace sheen {
namespace {

constexpr uint32_t kDeepestExpression = 12;
constexpr size_t kMostTests = 8;

}  // namespace

// An If leaves the loop by one arm if the other dominates the back edge. The earliest come first.
std::vector<TripCount> TripCounter::findTests(Id loop) const {
  std::vector<TripCount> tests;
  Id header = headerOf(m[loop]);
  for (const Cfg::Block* arm = &cfg_[cfg_.predecessors(header).back()]; arm->id != header;) {
    const Cfg::Block& above = cfg_.blocks()[arm->dominator];
    Id end = terminatorOf(m, above.id);
    if (m[end].op == Op::If && above.loop == loop && arm->enclosing == end) {
      tests.push_back({0, end, arm->id == elseBlock(m[end]), true});
    }
    arm = &above;
  }
  std::reverse(tests.begin(), tests.end());
  if (tests.size() > kMostTests) tests.erase(tests.begin() + kMostTests / 2, tests.end() - kMostTests / 2);
  return tests;
}

Id TripCounter::evaluateParameter(Id parameter, uint32_t depth) {
  Id block = m[parameter].parent;
  Ids parameters = parametersOf(m, block);
  if (cfg_.isHeader(block)) return {};
  auto index = size_t(std::find(parameters.begin(), parameters.end(), parameter) - parameters.begin());
  Id fact;
  for (Id source : cfg_.predecessors(block)) {
    Id argument = evaluate(argumentsOf(m[terminatorOf(m, source)])[index], depth + 1);
    if (!argument || (fact && argument != fact)) return {};
    fact = argument;
  }
  return fact;
}

// Undef counts as unknown, since nothing would hold later passes to the value chosen here.
Id TripCounter::evaluate(Id value, uint32_t depth) {
  const Inst& inst = m[value];
  if (!inst.parent) return isConstant(m, value) ? value : Id{};
  if (known_.get(value).pass == pass_) return known_.get(value).fact;
  Id fact;
  if (depth < kDeepestExpression && inst.op == Op::FunctionParameter) {
    fact = evaluateParameter(value, depth);
  } else if (depth < kDeepestExpression && traits(inst.op).effect == Effect::None) {
    std::vector<Id> operands = inst.operands().copy();
    for (Id& operand : operands) operand = evaluate(operand, depth + 1);
    fact = facts::evaluate(m, inst, operands);
  }
  known_[value] = {pass_, fact};
  return fact;
}

// All arguments are read before any parameter changes. Returns whether any is known.
bool TripCounter::enterHeader(const Inst& jump) {
  std::vector<Id> arguments = argumentsOf(jump).copy();
  for (Id& argument : arguments) argument = evaluate(argument);
  ++pass_;
  for (size_t i = 0; i < arguments.size(); ++i) known_[parametersOf(m, targetOf(jump))[i]] = {pass_, arguments[i]};
  return std::ranges::any_of(arguments, [](Id fact) { return bool(fact); });
}

std::optional<TripCount> TripCounter::count(Id loop, uint32_t mostPasses) {
  Ids sources = cfg_.predecessors(headerOf(m[loop]));
  if (sources.size() < 2) return std::nullopt;
  std::vector<TripCount> tests = findTests(loop);
  ++pass_;
  for (uint32_t passes = 1; passes <= mostPasses && !tests.empty(); ++passes) {
    bool knowsCounter = enterHeader(m[passes == 1 ? loop : terminatorOf(m, sources[1])]);
    for (TripCount& candidate : tests) {
      Id condition = evaluate(m[candidate.test].operand(0));
      candidate.passes = passes;
      candidate.isExact &= bool(condition);
      if (condition && (constantBits(m, condition) != 0) == candidate.leavesIf) return candidate;
    }
    if (!knowsCounter) break;
  }
  return std::nullopt;
}

}  // namespace sheen
