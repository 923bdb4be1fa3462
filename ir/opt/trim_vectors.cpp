// Finds which components of each vector anything reads, and takes out the work that makes the others.
#include "ir/control.h"
#include "ir/edit/rewrite.h"
#include "ir/fold.h"
#include "ir/lists.h"
#include "ir/opt/passes.h"

namespace sheen {
namespace {

using Components = uint32_t;  // a bit for each
constexpr Components kAll = (1 << kMaxComponents) - 1;

class Trimmer {
 public:
  explicit Trimmer(Module& module) : m(module), values_(module.idBound()) {}

  void trim(Id function) {
    assemblies_.clear();
    forEachInstruction(m, function, [&](Id id) { survey(id); });
    while (!work_.empty()) spread(popBack(work_));
    bool replaced = false;
    for (Id id : assemblies_) {
      Id simpler = rewrite(id);
      if (simpler) m.replace(id, m.resolve(simpler));
      replaced |= bool(simpler);
    }
    if (replaced) m.resolveFunction(function);
  }

 private:
  struct Value {
    Components read = 0;
    uint32_t arguments = 0;  // of a parameter
  };

  static bool assembles(Op op) {
    return op == Op::CompositeInsert || op == Op::CompositeConstruct || op == Op::VectorShuffle;
  }

  // An integer division is undefined as a whole if one of its divisors is zero.
  bool readsOnlyWhatIsRead(const Inst& inst) const {
    bool divides = inst.op == Op::UDiv || inst.op == Op::SDiv || (inst.op >= Op::UMod && inst.op <= Op::SMod);
    return isVector(m, inst.type) &&
           (assembles(inst.op) || inst.op == Op::Select || (isComponentwise(m, inst) && !divides));
  }

  void read(Id value, Components components) {
    if (!isVector(m, m.typeOf(value)) || !m[value].parent) return;
    Components& known = values_[value].read;
    if (std::exchange(known, known | components) != known) work_.push_back(value);
  }

  void survey(Id id) {
    const Inst& inst = m[id];
    if (passesArguments(inst.op)) {
      for (size_t i = 0; Id argument : argumentsOf(inst)) {
        lists_.push(values_[m[targetOf(inst)].operand(i++)].arguments, argument.index);
      }
    } else if (inst.op == Op::CompositeExtract) {
      read(inst.operand(0), 1U << inst.literal(0) % kMaxComponents);
    } else if (!readsOnlyWhatIsRead(inst)) {
      for (Id operand : inst.operands()) read(operand, kAll);
    } else if (assembles(inst.op)) {
      assemblies_.push_back(id);
    }
  }

  Components neededOfOperand(const Inst& inst, Components needed, size_t operand) const {
    if (!assembles(inst.op)) return needed;
    if (inst.op == Op::CompositeInsert)
      return operand == 0 ? needed >> inst.literal(0) & 1 : needed & ~(1U << inst.literal(0));
    Components ofAllOperands = inst.op == Op::CompositeConstruct ? needed : 0;
    for (size_t i = 0; i < inst.literalCount(); ++i) {
      if ((needed >> i & 1) != 0 && inst.literal(i) < 2 * kMaxComponents) ofAllOperands |= 1U << inst.literal(i);
    }
    for (Id earlier : inst.operands().first(operand)) ofAllOperands >>= componentCount(m, m.typeOf(earlier));
    return ofAllOperands & ((1U << componentCount(m, m.typeOf(inst.operand(operand)))) - 1);
  }

  void spread(Id id) {
    const Inst& inst = m[id];
    Components needed = values_[id].read & ((1U << componentCount(m, inst.type)) - 1);
    lists_.forEach(values_[id].arguments, [&](uint32_t argument) { read(Id{argument}, needed); });
    if (!readsOnlyWhatIsRead(inst)) return;
    for (size_t i = 0; i < inst.operandCount(); ++i) read(inst.operand(i), neededOfOperand(inst, needed, i));
  }

  // The operand that already has each needed component in its place.
  Id passedThrough(const Inst& shuffle, Components needed) const {
    for (uint32_t operand = 0, first = 0; operand < 2;
         first += componentCount(m, m.typeOf(shuffle.operand(operand++)))) {
      bool isInPlace = m.typeOf(shuffle.operand(operand)) == shuffle.type;
      for (uint32_t i = 0; i < shuffle.literalCount(); ++i)
        isInPlace &= (needed >> i & 1) == 0 || shuffle.literal(i) == first + i;
      if (isInPlace) return shuffle.operand(operand);
    }
    return {};
  }

  Id rewrite(Id id) {
    Inst& inst = m[id];
    m.resolveOperands(inst);
    Components needed = values_[id].read & ((1U << componentCount(m, inst.type)) - 1);
    if (inst.op == Op::CompositeInsert && neededOfOperand(inst, needed, 0) == 0) return inst.operand(1);
    if (Id whole = inst.op == Op::VectorShuffle ? passedThrough(inst, needed) : Id{}) return whole;
    bool isSwizzle = inst.op == Op::VectorShuffle && inst.operand(0) == inst.operand(1);
    for (size_t i = 0; i < inst.operandCount() && !isSwizzle; ++i) {
      Id& operand = inst.operands()[i];
      bool isRepeated = std::ranges::count(inst.operands(), operand) > 1;
      if (m[operand].parent && !isRepeated && neededOfOperand(inst, needed, i) == 0)
        operand = zeroConstant(m, m.typeOf(operand));
    }
    return {};
  }

  Module& m;
  IdMap<Value> values_;
  Lists lists_;
  std::vector<Id> work_;
  std::vector<Id> assemblies_;
};

}  // namespace

void trimVectors(Module& m) {
  Trimmer trimmer(m);
  for (Id function : m.functions) trimmer.trim(function);
}

}  // namespace sheen
