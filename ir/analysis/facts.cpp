#include "ir/analysis/facts.h"

#include "ir/constants.h"
#include "ir/fold.h"
#include "ir/types.h"

namespace sheen::facts {
namespace {

// These bound the work of one step, and how often a fact can fall.
constexpr uint32_t kMostParts = 16;
constexpr uint32_t kDeepestPart = 3;

bool isUndefined(const Module& m, Id fact) { return m[fact].op == Op::Undef; }

Id part(Module& m, Id whole, uint32_t index) {
  if (!whole) return {};
  return m[whole].op == Op::CompositeConstruct ? m[whole].operand(index) : constantPart(m, whole, index);
}

Id compose(Module& m, Id type, Ids parts) {
  auto all = [&](auto test) { return std::all_of(parts.begin(), parts.end(), test); };
  if (all([&](Id fact) { return isConstant(m, fact); })) return compositeConstant(m, type, parts);
  if (parts.size() > kMostParts || all([](Id fact) { return !fact; })) return {};
  return m.intern(Op::CompositeConstruct, type, parts);
}

template <class FactOfPart>
Id byParts(Module& m, Id type, FactOfPart factOfPart) {
  uint32_t count = partCount(m, type);
  if (count == 0 || count > kMostParts) return {};
  std::array<Id, kMostParts> parts;
  for (uint32_t i = 0; i < count; ++i) parts[i] = factOfPart(i);
  return compose(m, type, {parts.data(), count});
}

Id meetToDepth(Module& m, Id one, Id other, uint32_t depth) {
  if (one == other || isUndefined(m, other)) return one;
  if (isUndefined(m, one)) return other;
  if (!one || !other || depth == 0) return {};
  return byParts(m, m.typeOf(one),
                 [&](uint32_t i) { return meetToDepth(m, part(m, one, i), part(m, other, i), depth - 1); });
}

// Counts through the components of all the operands.
Id component(Module& m, const Inst& inst, Ids operands, uint32_t index) {
  for (size_t i = 0; i < operands.size(); ++i) {
    uint32_t count = componentCount(m, m.typeOf(inst.operand(i)));
    if (index < count) return count == 1 ? operands[i] : part(m, operands[i], index);
    index -= count;
  }
  return {};
}

Id select(Module& m, const Inst& inst, Ids operands) {
  auto choose = [&](Id condition, Id ifTrue, Id ifFalse) {
    if (m[condition].op != Op::Constant) return meet(m, ifTrue, ifFalse);
    return constantBits(m, condition) != 0 ? ifTrue : ifFalse;
  };
  if (!isVector(m, m.typeOf(inst.operand(0)))) return choose(operands[0], operands[1], operands[2]);
  return byParts(m, inst.type, [&](uint32_t i) {
    return choose(part(m, operands[0], i), part(m, operands[1], i), part(m, operands[2], i));
  });
}

}  // namespace

Id meet(Module& m, Id one, Id other) { return meetToDepth(m, one, other, kDeepestPart); }

Id part(Module& m, Id whole, Words path) {
  for (uint32_t index : path) whole = part(m, whole, index);
  return whole;
}

Id withPart(Module& m, Id type, Id whole, Words path, Id part) {
  if (path.empty()) return part;
  if (path.size() > kDeepestPart) return {};
  return byParts(m, type, [&](uint32_t i) {
    Id old = facts::part(m, whole, {i});
    return i == path[0] ? withPart(m, partType(m, type, i), old, path.subspan(1), part) : old;
  });
}

Id evaluate(Module& m, const Inst& inst, Ids operands) {
  if (std::none_of(operands.begin(), operands.end(), [](Id fact) { return bool(fact); })) return {};
  switch (inst.op) {
    case Op::CopyObject: return operands[0];
    case Op::Select: return select(m, inst, operands);
    case Op::CompositeExtract: return part(m, operands[0], inst.literals());
    case Op::CompositeInsert: return withPart(m, inst.type, operands[1], inst.literals(), operands[0]);
    case Op::VectorShuffle:
      return byParts(m, inst.type, [&](uint32_t i) { return component(m, inst, operands, inst.literal(i)); });
    case Op::CompositeConstruct:
      if (operands.size() == partCount(m, inst.type)) return compose(m, inst.type, operands);
      return byParts(m, inst.type, [&](uint32_t i) { return component(m, inst, operands, i); });
    case Op::VectorExtractDynamic: {
      uint64_t index = uniformBits(m, operands[1]).value_or(UINT64_MAX);
      return index < componentCount(m, m.typeOf(inst.operand(0))) ? part(m, operands[0], uint32_t(index)) : Id{};
    }
    case Op::LogicalAnd:
    case Op::LogicalOr:
      for (Id operand : operands) {
        if (isNumber(m, operand, inst.op == Op::LogicalOr ? 1 : 0)) return operand;
      }
      break;
    default: break;
  }
  if (contains(operands, Id{})) return {};
  if (!isVector(m, inst.type) || !isComponentwise(m, inst)) return foldConstants(m, inst, operands);
  return byParts(m, inst.type, [&](uint32_t i) { return foldComponent(m, inst, operands, i); });
}

}  // namespace sheen::facts
