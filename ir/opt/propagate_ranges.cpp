// The least and greatest value of each 32-bit integer, read as signed. A condition narrows its operands in the blocks
// that its arm dominates.
//
// A loop's parameter starts with the range that it enters with. An end that the back edge oversteps is widened to the
// type's limit, for a few walks at most; a last walk then takes back what the widening overshot, and rewrites.
#include <bit>

#include "ir/analysis/cfg.h"
#include "ir/comparisons.h"
#include "ir/edit/rewrite.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

constexpr int kMostWidenings = 4;
constexpr int kMostConditions = 8;  // that are looked at for one use

struct Range {
  int64_t low = INT32_MIN;
  int64_t high = INT32_MAX;

  bool isNatural() const { return low >= 0; }
  friend bool operator==(Range, Range) = default;
};

// Anything, if the result may have wrapped.
Range between(int64_t low, int64_t high) { return low < INT32_MIN || high > INT32_MAX ? Range{} : Range{low, high}; }
Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
Range lesser(Range a, Range b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
Range greater(Range a, Range b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }
int64_t allBitsUpTo(int64_t value) { return int64_t(std::bit_ceil(uint64_t(value) + 1)) - 1; }

// Of an op that never exceeds an operand, read as unsigned.
Range atMostEither(Range a, Range b) {
  return a.isNatural() || b.isNatural() ? Range{0, std::min((a.isNatural() ? a : b).high, (b.isNatural() ? b : a).high)}
                                        : Range{};
}

Range combine(Op op, Range a, Range b) {
  bool areNatural = a.isNatural() && b.isNatural();
  bool isShift = b.isNatural() && b.high < 32;
  switch (op) {
    case Op::IAdd: return between(a.low + b.low, a.high + b.high);
    case Op::ISub: return between(a.low - b.high, a.high - b.low);
    case Op::IMul: {
      auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return between(low, high);
    }
    case Op::SDiv:
    case Op::UDiv: return a.isNatural() && b.low > 0 ? Range{a.low / b.high, a.high / b.low} : Range{};
    case Op::SMod:
    case Op::SRem:
    case Op::UMod: return (a.isNatural() || op == Op::UMod) && b.low > 0 ? atMostEither(a, {0, b.high - 1}) : Range{};
    case Op::SMin: return lesser(a, b);
    case Op::SMax: return greater(a, b);
    case Op::UMax: return areNatural ? greater(a, b) : Range{};
    case Op::UMin:
    case Op::BitwiseAnd: return atMostEither(a, b);
    case Op::BitwiseOr:
    case Op::BitwiseXor: return areNatural ? Range{0, allBitsUpTo(std::max(a.high, b.high))} : Range{};
    case Op::ShiftLeftLogical: return areNatural && isShift ? between(a.low << b.low, a.high << b.high) : Range{};
    case Op::ShiftRightLogical:
      if (!a.isNatural()) return isShift ? between(0, int64_t{UINT32_MAX} >> b.low) : Range{};
      [[fallthrough]];
    case Op::ShiftRightArithmetic:
      return isShift ? hull({a.low >> b.low, a.high >> b.low}, {a.low >> b.high, a.high >> b.high}) : Range{};
    default: return {};
  }
}

// What is left of `a` where `a op b` holds. It is empty if that cannot be.
Range assuming(Range a, Op op, Range b) {
  Comparison comparison = comparisonOf(op);
  bool isUnsigned = traits(op).signedness == Signedness::Unsigned;
  if (isUnsigned && (!b.isNatural() || (comparison.ifGreater && !a.isNatural()))) return a;
  if (comparison.ifLess && comparison.ifGreater) {
    bool isKnown = b.low == b.high;
    return {a.low + int(isKnown && a.low == b.low), a.high - int(isKnown && a.high == b.low)};
  }
  int strict = comparison.ifEqual ? 0 : 1;
  if (!comparison.ifGreater) a.high = std::min(a.high, b.high - strict);
  if (!comparison.ifLess) a.low = std::max(a.low, b.low + strict);
  if (isUnsigned) a.low = std::max(a.low, int64_t{0});
  return a;
}

class Ranges {
 public:
  explicit Ranges(Module& module) : m(module), cfg_(module) {}

  void run(Id function) {
    if (!collect(function)) return;
    cfg_.analyse(function);
    for (int widenings = 0; walk(false), widen(widenings == kMostWidenings); ++widenings) {
    }
    walk(true);
    Builder b(m);
    bool changed = false;
    for (Id id : integerWork_) {
      if (Id simpler = m[id].op == Op::If ? Id{} : rewrite(b.before(id), m[id]))
        replacements_.emplace_back(id, simpler);
    }
    for (; !replacements_.empty(); changed = true) {
      auto [id, simpler] = popBack(replacements_);
      m.replace(id, m.resolve(simpler));
    }
    if (changed) m.resolveFunction(function);
  }

 private:
  struct Value {
    Range range;
    bool isSeen = false;      // a loop's parameter
    uint32_t conditions = 0;  // the latest, counting from 1
  };

  struct Condition {
    Id arm;
    Range range;
    uint32_t earlier;
    Id value;
  };

  bool isTracked(Id value) const { return m[m.typeOf(value)].op == Op::TypeInt && bitWidth(m, m.typeOf(value)) == 32; }

  bool collect(Id function) {
    integerWork_.clear();
    bool mayGain = false;
    forEachInstruction(m, function, [&](Id id) {
      const Inst& inst = m[id];
      bool takesIntegers = traits(inst.op).fold && isTracked(inst.operand(0));
      if (takesIntegers || inst.op == Op::If || (inst.op == Op::Select && isTracked(id))) integerWork_.push_back(id);
      mayGain |= takesIntegers && inst.op != Op::ConvertSToF && inst.op != Op::IAdd && inst.op != Op::Bitcast;
    });
    return mayGain;
  }

  Range rangeAt(Id value, Id block) const {
    if (!isTracked(value)) return {};
    if (m[value].op == Op::Constant) return {int32_t(m[value].literal(0)), int32_t(m[value].literal(0))};
    Value known = values_.get(value);
    for (int i = 0; known.conditions != 0 && i < kMostConditions; ++i) {
      const Condition& condition = conditions_[known.conditions - 1];
      if (cfg_.dominates(condition.arm, block)) return condition.range;
      known.conditions = condition.earlier;
    }
    return known.range;
  }

  void narrow(Id value, Op op, Id other, Id arm) {
    Range range = assuming(rangeAt(value, arm), op, rangeAt(other, arm));
    if (m[value].op == Op::Constant || range.low > range.high) return;
    conditions_.push_back({arm, range, values_.get(value).conditions, value});
    values_[value].conditions = uint32_t(conditions_.size());
  }

  void assume(Id condition, bool holds, Id arm, int depth = 0) {
    const Inst& inst = m[condition];
    if (inst.op == Op::LogicalNot || inst.op == (holds ? Op::LogicalAnd : Op::LogicalOr)) {
      for (Id part : inst.operands().first(depth < 3 ? inst.operandCount() : 0)) {
        assume(part, holds != (inst.op == Op::LogicalNot), arm, depth + 1);
      }
    } else if (isIntegerComparison(inst.op) && isTracked(inst.operand(0))) {
      Op op = holds ? inst.op : oppositeOf(inst.op);
      narrow(inst.operand(0), op, inst.operand(1), arm);
      narrow(inst.operand(1), mirrorOf(op), inst.operand(0), arm);
    }
  }

  Range compute(const Inst& inst) const {
    auto operand = [&](size_t i) { return rangeAt(inst.operand(i), inst.parent); };
    switch (inst.op) {
      case Op::Bitcast: return operand(0);
      case Op::Select: return hull(operand(1), operand(2));
      case Op::SClamp:
        return operand(1).high <= operand(2).low ? lesser(greater(operand(0), operand(1)), operand(2)) : Range{};
      case Op::SNegate: return combine(Op::ISub, {0, 0}, operand(0));
      case Op::SAbs:
        return operand(0).low == INT32_MIN ? Range{} : Range{0, std::max(-operand(0).low, operand(0).high)};
      default:
        return inst.operandCount() == 2 && isTracked(inst.operand(1)) ? combine(inst.op, operand(0), operand(1))
                                                                      : Range{};
    }
  }

  Range arriving(Id source, size_t index) const {
    return rangeAt(argumentsOf(m[terminatorOf(m, source)])[index], source);
  }

  void enterParameters(Id block, bool isLastWalk) {
    Ids sources = cfg_.predecessors(block);
    for (size_t i = 0; i < parametersOf(m, block).size() && !sources.empty(); ++i) {
      Id parameter = parametersOf(m, block)[i];
      if (!isTracked(parameter)) continue;
      Range range = arriving(sources[0], i);
      if (!cfg_.isHeader(block)) {
        for (Id source : sources.subspan(1)) range = hull(range, arriving(source, i));
      } else if (std::exchange(values_[parameter].isSeen, true)) {
        range = hull(range, isLastWalk ? backEdges_.get(parameter) : values_[parameter].range);
      }
      values_[parameter].range = range;
    }
  }

  void walk(bool isLastWalk) {
    while (!conditions_.empty()) values_[popBack(conditions_).value].conditions = 0;
    auto next = integerWork_.begin();
    for (const Cfg::Block& block : cfg_.blocks()) {
      enterParameters(block.id, isLastWalk);
      for (; next != integerWork_.end() && m[*next].parent == block.id; ++next) {
        const Inst& inst = m[*next];
        if (inst.op == Op::If) {
          assume(inst.operand(0), true, thenBlock(inst));
          assume(inst.operand(0), false, elseBlock(inst));
        } else if (isTracked(*next)) {
          values_[*next].range = compute(inst);
        }
      }
    }
  }

  // Returns whether any range grew.
  bool widen(bool givesUp) {
    bool grew = false;
    for (const Cfg::Block& block : cfg_.blocks()) {
      for (size_t i = 0; cfg_.isHeader(block.id) && i < parametersOf(m, block.id).size(); ++i) {
        Id parameter = parametersOf(m, block.id)[i];
        Range back = backEdges_[parameter] = arriving(cfg_.predecessors(block.id).back(), i);
        Range& range = values_[parameter].range;
        Range wider{givesUp || back.low < range.low ? INT32_MIN : range.low,
                    givesUp || back.high > range.high ? INT32_MAX : range.high};
        grew |= std::exchange(range, wider) != wider;
      }
    }
    return grew;
  }

  // Dividing is cheaper without signs, and cheaper still by a power of two.
  Id divideUnsigned(Builder& b, const Inst& inst, Range divisor) {
    bool isQuotient = inst.op == Op::SDiv;
    if (divisor.low == divisor.high && std::has_single_bit(uint64_t(divisor.low))) {
      uint64_t operand = isQuotient ? std::countr_zero(uint64_t(divisor.low)) : divisor.low - 1;
      return b.make(isQuotient ? Op::ShiftRightArithmetic : Op::BitwiseAnd, inst.type,
                    {inst.operand(0), constantFromBits(m, inst.type, operand)});
    }
    Id type = uintType(m);
    return b.bitcast(inst.type, b.make(isQuotient ? Op::UDiv : Op::UMod, type,
                                       {b.bitcast(type, inst.operand(0)), b.bitcast(type, inst.operand(1))}));
  }

  Id rewrite(Builder& b, const Inst& inst) {
    if (inst.op == Op::Select || inst.has(Flag::NonUniform)) return {};
    Range first = rangeAt(inst.operand(0), inst.parent);
    Range last = rangeAt(inst.operands().back(), inst.parent);
    auto isImpossible = [&](Op op) {
      Range left = assuming(first, op, last);
      return left.low > left.high;
    };
    if (isIntegerComparison(inst.op)) {
      return isImpossible(inst.op) || isImpossible(oppositeOf(inst.op)) ? boolConstant(m, !isImpossible(inst.op))
                                                                        : Id{};
    }
    auto operandIf = [&](bool holds, size_t i) { return holds ? b.bitcast(inst.type, inst.operand(i)) : Id{}; };
    bool isBelow = first.high <= last.low;
    switch (inst.op) {
      case Op::SMin: return operandIf(isBelow || last.high <= first.low, isBelow ? 0 : 1);
      case Op::SMax: return operandIf(isBelow || last.high <= first.low, isBelow ? 1 : 0);
      case Op::SClamp: return operandIf(isBelow && rangeAt(inst.operand(1), inst.parent).high <= first.low, 0);
      case Op::SAbs: return operandIf(first.isNatural(), 0);
      case Op::BitwiseAnd:
        return operandIf(first.isNatural() && last.low == last.high && (allBitsUpTo(first.high) & ~last.low) == 0, 0);
      case Op::SMod:
      case Op::SRem:
      case Op::UMod:
        if (first.isNatural() && first.high < last.low) return operandIf(true, 0);
        [[fallthrough]];
      case Op::SDiv:
        return inst.op != Op::UMod && first.isNatural() && last.low > 0 ? divideUnsigned(b, inst, last) : Id{};
      default: return {};
    }
  }

  Module& m;
  Cfg cfg_;
  IdMap<Value> values_;
  IdMap<Range> backEdges_;  // by parameter, in the latest walk
  std::vector<Condition> conditions_;
  std::vector<Id> integerWork_;
  std::vector<std::pair<Id, Id>> replacements_;
};

}  // namespace

void propagateRanges(Module& m) {
  Ranges ranges(m);
  for (Id function : m.functions) ranges.run(function);
}

}  // namespace sheen
