// One walk gives values the narrow type, and a second converts each operand to the width that its user now has.
#include "emit/msl/half_precision.h"

#include "ir/analysis/memory.h"
#include "ir/builder.h"
#include "ir/control.h"

namespace sheen::msl {
namespace {

// Whether its float operands are of its result's width, and half has the op too.
bool isArithmetic(Op op) {
  using enum Op;
  constexpr Op kOthers[] = {FNegate,
                            FAdd,
                            FSub,
                            FMul,
                            FDiv,
                            FRem,
                            FMod,
                            VectorTimesScalar,
                            Dot,
                            Select,
                            CompositeConstruct,
                            CompositeInsert,
                            Round,
                            RoundEven,
                            Trunc,
                            FAbs,
                            FSign,
                            Floor,
                            Ceil,
                            Fract,
                            Radians,
                            Degrees,
                            Sin,
                            Cos,
                            Tan,
                            Asin,
                            Acos,
                            Atan,
                            Pow,
                            Exp,
                            Log,
                            Exp2,
                            Log2,
                            Sqrt,
                            InverseSqrt,
                            FMin,
                            FMax,
                            FClamp,
                            NMin,
                            NMax,
                            NClamp,
                            FMix,
                            Step,
                            SmoothStep,
                            Fma,
                            Length,
                            Distance,
                            Cross,
                            Normalize,
                            FaceForward,
                            Reflect,
                            Refract};
  return contains(std::span(kOthers), op);
}

bool picksComponents(Op op) {
  return op == Op::CompositeExtract || op == Op::VectorShuffle || op == Op::VectorExtractDynamic;
}

class Narrowing {
 public:
  explicit Narrowing(Module& module) : m(module), b(module), float_(floatType(m)), half_(floatType(m, 16)) {}

  void run() {
    findEscapes();
    for (Id global : m.globals) narrowVariable(global);
    for (Id function : m.functions) {
      for (Id block : m.children(function)) {
        for (Id parameter : block == m.first(function) ? Ids() : parametersOf(m, block)) {
          if (isRelaxed(parameter, m.typeOf(parameter))) narrow(parameter);
        }
        for (Id id : m.children(block)) retype(id);
      }
    }
    forEachInstruction(m, [&](Id id) { convertOperands(id); });
  }

 private:
  bool isWide(Id type) const { return !isMatrix(m, type) && scalarOf(m, type) == float_; }
  bool isRelaxed(Id id, Id type) const {
    return m[id].has(Flag::RelaxedPrecision) && !m[id].has(Flag::NoContraction) && isWide(type);
  }

  void findEscapes() {
    forEachInstruction(m, [&](Id id) {
      bool isAccess = m[id].op == Op::Load || m[id].op == Op::Store || m[id].op == Op::AccessChain;
      for (Id operand : m[id].operands().subspan(isAccess ? 1 : 0)) escapes_[rootOf(m, operand)] = true;
    });
  }

  void narrow(Id id) {
    Id type = m.typeOf(id);
    m[id].type = isPointer(m, type) ? pointerType(m, storageOf(m, type), withScalar(m, pointee(m, type), half_))
                                    : withScalar(m, type, half_);
    isNarrowed_[id] = true;
  }

  void narrowVariable(Id id) {
    if (m[id].op != Op::Variable || m[id].operandCount() > 0 || escapes_.get(id)) return;
    bool isOwn = m[id].parent || storageAt(m, id) == spv::StorageClass::Private;
    if (isOwn && isRelaxed(id, storedType(m, id))) narrow(id);
  }

  void retype(Id id) {
    const Inst& inst = m[id];
    if (inst.op == Op::Variable) return narrowVariable(id);
    bool follows = inst.op == Op::Load || inst.op == Op::AccessChain || picksComponents(inst.op);
    bool mixesTwo = inst.op == Op::VectorShuffle && inst.operand(0) != inst.operand(1);
    if (follows && !mixesTwo ? isNarrowed_.get(inst.operand(0))
                             : (mixesTwo || isArithmetic(inst.op)) && isRelaxed(id, inst.type))
      narrow(id);
  }

  void convertOperands(Id id) {
    Inst& inst = m[id];
    b.before(id);
    for (size_t i = 0; Id & operand : inst.operands()) {
      size_t index = i++;
      if (!isNarrowed_.get(operand) && !isWide(m.typeOf(operand))) continue;
      if (isPointer(m, m.typeOf(operand)) || m[operand].op == Op::Function) continue;
      Id user = inst.op == Op::Store       ? inst.operand(0)
                : passesArguments(inst.op) ? m[targetOf(inst)].operand(index - firstArgument(inst))
                                           : id;
      operand = b.convert(withScalar(m, m.typeOf(operand), isNarrowed_.get(user) ? half_ : float_), operand);
    }
  }

  Module& m;
  Builder b;
  Id float_;
  Id half_;
  IdMap<bool> escapes_;  // a variable whose address is used for more than loads and stores
  IdMap<bool> isNarrowed_;
};

}  // namespace

void narrowRelaxedFloats(Module& m) { Narrowing(m).run(); }

}  // namespace sheen::msl
