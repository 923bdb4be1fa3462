// Constant operands that DXC reads in a way of its own.
#include "emit/hlsl/operations.h"
#include "emit/lower/composites.h"
#include "ir/scalars.h"

namespace sheen::hlsl {
namespace {

// Past this, a chain of `?:` is taken to be a literal, which costs only a cast.
constexpr int kDeepestChoice = 4;

bool isLiteral(const Module& m, Id value, int depth = 0) {
  const Inst& inst = m[value];
  if (inst.op == Op::Constant) return isSigned(m, inst.type) && bitWidth(m, inst.type) == 32;
  if (inst.op != Op::Select || !isScalar(m, inst.type) || !isSigned(m, inst.type)) return false;
  return depth == kDeepestChoice ||
         (isLiteral(m, inst.operand(1), depth + 1) && isLiteral(m, inst.operand(2), depth + 1));
}

// What Direct3D gives for one component, if SPIR-V leaves it undefined.
std::optional<uint64_t> undefinedResult(const Module& m, const Inst& inst, Id operand) {
  if (m[operand].op != Op::Constant) return std::nullopt;
  uint64_t ones = scalars::truncate(~uint64_t{0}, bitWidth(m, inst.type));
  if (isInteger(m, m.typeOf(operand))) return constantBits(m, operand) == 0 ? std::optional(ones) : std::nullopt;
  double value = std::trunc(scalars::toDouble(constantBits(m, operand), bitWidth(m, m.typeOf(operand))));
  bool hasSign = inst.op == Op::ConvertFToS;
  double end = std::ldexp(1, int(bitWidth(m, inst.type)) - (hasSign ? 1 : 0));
  if (std::isnan(value)) return 0;
  if (value >= end) return hasSign ? ones >> 1 : ones;
  if (value < (hasSign ? -end : 0)) return hasSign ? ones ^ (ones >> 1) : 0;
  return std::nullopt;
}

}  // namespace

Id withOwnType(Builder& b, Id value) {
  return isLiteral(b.m, value) ? b.intrinsic("$T($0)", b.m.typeOf(value), {value}) : value;
}

void typeLiteralOperands(Builder& b, Id id) {
  Inst& inst = b.m[id];
  if (inst.operandCount() == 0 || !isLiteral(b.m, inst.operand(0)) || inst.type != b.m.typeOf(inst.operand(0))) return;
  bool isFromFirst = inst.op == Op::BitFieldSExtract || inst.op == Op::BitFieldInsert ||
                     inst.op == Op::ShiftLeftLogical || inst.op == Op::ShiftRightArithmetic;
  if (isFromFirst || std::ranges::all_of(inst.operands(), [&](Id operand) { return isLiteral(b.m, operand); }))
    inst.operands()[0] = withOwnType(b, inst.operand(0));
}

Id settleUndefinedResult(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id operand = inst.operands().back();
  if (std::optional<uint64_t> bits = undefinedResult(m, inst, operand)) return constantFromBits(m, inst.type, *bits);
  bool hasOne = m[operand].op == Op::ConstantComposite && std::ranges::any_of(m[operand].operands(), [&](Id part) {
                  return bool(undefinedResult(m, inst, part));
                });
  return hasOne ? applyPerComponent(b, id) : Id{};
}

}  // namespace sheen::hlsl
