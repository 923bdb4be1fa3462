#include "emit/glsl/images.h"
#include "emit/glsl/opengl/passes.h"
#include "ir/decorations.h"

namespace sheen::glsl {
namespace {

// What is made only of literals and booleans has no precision, and takes that of the expression around it.
enum class Precision : uint8_t { None, MaybeReduced, High };

bool isNumeric(const Module& m, Id type) { return isFloat(m, type) || isInteger(m, type); }

bool onlyMoves(Op op) {
  return op == Op::Load || op == Op::AccessChain || op == Op::CompositeExtract || op == Op::VectorShuffle ||
         op == Op::VectorExtractDynamic || op == Op::CopyObject || op == Op::SampledImage || op == Op::Image;
}

// The specification declares these results lowp or mediump.
bool hasReducedResult(Op op) {
  return op == Op::BitCount || op == Op::FindILsb || op == Op::FindSMsb || op == Op::FindUMsb ||
         op == Op::UnpackHalf2x16 || op == Op::UnpackUnorm4x8 || op == Op::UnpackSnorm4x8;
}

// The operands whose precision an operation takes.
std::span<Id> decidingOperands(Inst& inst) {
  switch (inst.op) {
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic:
    case Op::BitFieldSExtract:
    case Op::BitFieldUExtract: return inst.operands().first(1);
    case Op::BitFieldInsert:
    case Op::VectorInsertDynamic: return inst.operands().first(2);
    default: return inst.operands().first(onlyMoves(inst.op) || isImageOp(inst.op) ? 1 : inst.operandCount());
  }
}

class PrecisionKeeper {
 public:
  explicit PrecisionKeeper(Module& module) : m(module), b(module), found_(module.idBound()) {}

  void visit(Id id) {
    Inst& inst = m[id];
    bool computes = traits(inst).effect == Effect::None && !onlyMoves(inst.op) && !isImageOp(inst.op);
    bool follows = computes || onlyMoves(inst.op) || isImageOp(inst.op);
    if (!follows || inst.op == Op::Variable) return;
    Precision highest = Precision::None;
    Id* reduced = nullptr;
    for (Id& operand : decidingOperands(inst)) {
      Precision precision = precisionOf(operand);
      highest = std::max(highest, precision);
      if (precision == Precision::MaybeReduced && isNumeric(m, m.typeOf(operand))) reduced = &operand;
    }
    if (hasReducedResult(inst.op)) {
      highest = Precision::MaybeReduced;
    } else if (computes && reduced && highest != Precision::High && needsHigh(inst)) {
      *reduced = b.before(id).emit(Op::CopyObject, m.typeOf(*reduced), {*reduced});
      m[*reduced].flags = Flag::Pinned;
      highest = Precision::High;
    }
    found_[id] = highest;
  }

 private:
  // A comparison is never marked, and is exact unless it rounds a constant.
  bool needsHigh(const Inst& inst) const {
    if (inst.has(Flag::RelaxedPrecision)) return false;
    if (!isBool(m, inst.type)) return isNumeric(m, inst.type);
    return std::ranges::any_of(inst.operands(), [&](Id operand) {
      return m[operand].op == Op::Constant && isInteger(m, m.typeOf(operand)) && constantBits(m, operand) >> 15 != 0 &&
             !isNumber(m, operand, -1);
    });
  }

  Precision precisionOf(Id value) const {
    const Inst& inst = m[value];
    if (isBool(m, inst.type) || (!inst.parent && inst.op != Op::Variable)) return Precision::None;
    if (inst.has(Flag::RelaxedPrecision) || isReducedBuiltIn(value)) return Precision::MaybeReduced;
    return found_.get(value).value_or(Precision::High);
  }

  bool isReducedBuiltIn(Id value) const {
    std::optional<spv::BuiltIn> builtIn = builtInOf(m, value);
    return builtIn == spv::BuiltIn::PointCoord || builtIn == spv::BuiltIn::SampleId ||
           builtIn == spv::BuiltIn::SamplePosition;
  }

  Module& m;
  Builder b;
  IdMap<std::optional<Precision>> found_;
};

}  // namespace

void keepHighPrecision(Module& m) {
  PrecisionKeeper keeper(m);
  forEachInstruction(m, [&](Id id) { keeper.visit(id); });
}

}  // namespace sheen::glsl
