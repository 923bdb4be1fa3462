#include "emit/msl/operations.h"

#include <numbers>

#include "emit/lower/arithmetic.h"
#include "emit/lower/barriers.h"
#include "emit/lower/expansions.h"
#include "emit/msl/buffers.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/simplify.h"

namespace sheen::msl {
namespace {

using enum Op;
using spv::StorageClass;

constexpr std::string_view kSignedModulo = R"(template <typename T>
T sheen_smod(T x, T y) {
    T remainder = x % y;
    return remainder + select(T(0), y, remainder != T(0) && (remainder ^ y) < T(0));
}
)";

// Gives the operands from `first` on the scalar type that Metal's function takes.
Id convertOperands(Builder& b, Id id, size_t first, Id scalar) {
  for (Id& operand : b.m[id].operands().subspan(first))
    operand = b.convert(withScalar(b.m, b.m.typeOf(operand), scalar), operand);
  return {};
}

// C++ promotes a narrow scalar to int, and some functions have no form for half.
Id computeIn32Bits(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (bitWidth(m, inst.type) >= 32 || (isInteger(m, inst.type) && isVector(m, inst.type))) return {};
  Id scalar = isFloat(m, inst.type) ? floatType(m) : integerType(m, 32, isSigned(m, inst.type));
  convertOperands(b, id, 0, scalar);
  return b.convert(inst.type, b.apply(inst.op, inst.operands()));
}

// Metal has no `precise`. A fused multiply-add that is not optimised cannot be contracted or reassociated.
Id keepPrecise(Builder& b, Id id, Prelude& prelude) {
  const Inst& inst = b.m[id];
  if (!inst.has(Flag::NoContraction)) return {};
  auto [name, arguments] = inst.op == FAdd   ? std::pair("add", "T(1.0), a, b")
                           : inst.op == FSub ? std::pair("subtract", "T(-1.0), b, a")
                                             : std::pair("multiply", "a, b, T(-0.0)");
  prelude.helpers.require(fmt::format(
      "template <typename T>\n[[clang::optnone]] T sheen_{}(T a, T b) {{ return fma({}); }}\n", name, arguments));
  Id right = inst.op == VectorTimesScalar ? b.splat(inst.operand(1), componentCount(b.m, inst.type)) : inst.operand(1);
  return b.intrinsic(fmt::format("sheen_{}($*)", name), inst.type, {inst.operand(0), right});
}

Id lowerBitcast(Builder& b, Id id) {
  Module& m = b.m;
  Id value = m[id].operand(0);
  Id to = m.typeOf(id);
  Id from = m.typeOf(value);
  if (isPointer(m, to) || isPointer(m, from)) {
    Id address = integerType(m, 64, false);
    if (isPointer(m, from) && isPointer(m, to)) return b.intrinsic("reinterpret_cast<$T>($0)", to, {value});
    return isPointer(m, to) ? b.intrinsic("reinterpret_cast<$T>($0)", to, {b.bitcast(address, value)})
                            : b.bitcast(to, b.intrinsic("reinterpret_cast<$T>($0)", address, {value}));
  }
  if (isInteger(m, to) && isInteger(m, from) && bitWidth(m, to) == bitWidth(m, from)) return simplify(m, id);
  return b.intrinsic("as_type<$T>($0)", to, {value});
}

Id lowerBitSearch(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id value = inst.operand(0);
  Id type = m.typeOf(value);
  if (inst.op == BitCount) return b.convert(inst.type, b.intrinsic("popcount($0)", type, {value}));
  if (inst.op == FindILsb) {
    Id isZero = b.compare(IEqual, value, zeroConstant(m, type));
    return b.select(isZero, constantFromBits(m, type, ~uint64_t{0}), b.intrinsic("ctz($0)", type, {value}));
  }
  Id highest = numberConstant(m, type, bitWidth(m, type) - 1);
  if (inst.op == FindSMsb) value = b.apply(BitwiseXor, {value, b.apply(ShiftRightArithmetic, {value, highest})});
  return b.apply(ISub, {highest, b.intrinsic("clz($0)", type, {value})});
}

// A store to a vector's component may write the whole vector, which other invocations could be writing too.
Id lowerStore(Builder& b, Id id) {
  Module& m = b.m;
  Id& address = m[id].operands()[0];
  StorageClass storage = storageAt(m, address);
  if (storage == StorageClass::StorageBuffer || storage == StorageClass::Workgroup) address = addressable(b, address);
  return {};
}

// `?:` cannot choose between objects in two address spaces, so the arms are copies.
Id lowerSelect(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  if (isVector(m, m.typeOf(inst.operand(0)))) return b.intrinsic("select($2, $1, $0)", inst.type, inst.operands());
  if (!isAggregate(m, inst.type) && !isMatrix(m, inst.type)) return {};
  for (Id& arm : inst.operands().subspan(1)) arm = b.intrinsic("$T($0)", inst.type, {arm});
  return {};
}

Id lowerArithmetic(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  auto number = [&](double value) { return numberConstant(m, inst.type, value); };
  switch (inst.op) {
    case FAdd:
    case FSub:
    case FMul:
    case VectorTimesScalar: return keepPrecise(b, id, prelude);
    case ShiftLeftLogical:
    case ShiftRightLogical:
    case ShiftRightArithmetic:
      if (isVector(m, inst.type)) convertOperands(b, id, 1, scalarOf(m, inst.type));
      [[fallthrough]];
    case Not:
    case UDiv:
    case SDiv:
    case UMod:
    case SRem:
    case BitwiseAnd:
    case BitwiseOr:
    case BitwiseXor:
    case Sinh:
    case Cosh:
    case Tanh:
    case Atan2:
    case NMin:
    case NMax:
    case NClamp: return computeIn32Bits(b, id);
    case SMod:
      if (inst.has(Flag::Specialised)) return expandSignedRemainder(b, id);
      prelude.helpers.require(std::string(kSignedModulo));
      return b.intrinsic("sheen_smod($*)", inst.type, inst.operands());
    case FMod:
      if (inst.has(Flag::NoContraction) || inst.has(Flag::Specialised)) return expandFloatRemainder(b, id);
      prelude.helpers.require("template <typename T>\nT sheen_mod(T x, T y) { return x - y * floor(x / y); }\n");
      return b.intrinsic("sheen_mod($*)", inst.type, inst.operands());
    case SSign: return b.apply(SClamp, {inst.operand(0), number(-1), number(1)});
    case Radians: return b.apply(FMul, {inst.operand(0), number(std::numbers::pi / 180)});
    case Degrees: return b.apply(FMul, {inst.operand(0), number(180 / std::numbers::pi)});
    case Ldexp: return convertOperands(b, id, 1, intType(m));
    case BitFieldInsert: return convertOperands(b, id, 2, uintType(m));
    case BitFieldSExtract:
    case BitFieldUExtract: return convertOperands(b, id, 1, uintType(m));
    case BitCount:
    case FindILsb:
    case FindSMsb:
    case FindUMsb: return lowerBitSearch(b, id);
    case PackSnorm4x8:
    case PackUnorm4x8:
    case PackSnorm2x16:
    case PackUnorm2x16:
      return isSigned(m, inst.type) ? b.bitcast(inst.type, b.make(inst.op, uintType(m), inst.operands())) : Id{};
    case Length:
    case Distance:
    case Normalize:
    case FaceForward:
    case Reflect: return expandScalarGeometry(b, id);
    case Refract: convertOperands(b, id, 2, scalarOf(m, inst.type)); return expandScalarGeometry(b, id);
    case OuterProduct: return expandOuterProduct(b, id);
    case IAddCarry:
    case ISubBorrow:
    case UMulExtended:
    case SMulExtended: return expandWideArithmetic(b, id);
    default: return inst.op >= SDot && inst.op <= SUDotAccSat ? expandIntegerDot(b, id) : Id{};
  }
}

}  // namespace

std::string_view nameIn(List<NamedOp> functions, const Module& m, Id id) {
  auto row = std::ranges::find(functions, m[id].op, &NamedOp::op);
  if (row == functions.end()) failAt(m, id, "Op{} cannot be written in MSL", spv::nameOf(m[id].op));
  return row->name;
}

Id OperationLowering::operator()(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  switch (inst.op) {
    case AccessChain:
    case Load: return storageAt(m, inst.operand(0)) == StorageClass::Input ? stage_.lowerRead(b, id) : Id{};
    case InterpolateAtCentroid:
    case InterpolateAtSample:
    case InterpolateAtOffset: return stage_.lowerRead(b, id);
    case Store: return lowerStore(b, id);
    case Select: return lowerSelect(b, id);
    case SNegate:
    case IAdd:
    case ISub:
    case IMul: return bitWidth(m, inst.type) < 32 && !isSigned(m, inst.type) ? computeIn32Bits(b, id) : wrap_(b, id);
    case Bitcast: return lowerBitcast(b, id);
    case ConvertPtrToU: return b.convert(inst.type, b.bitcast(integerType(m, 64, false), inst.operand(0)));
    case ConvertUToPtr: return b.bitcast(inst.type, b.convert(integerType(m, 64, false), inst.operand(0)));
    case PtrEqual:
    case PtrNotEqual:
      if (!isPhysicalPointer(m, m.typeOf(inst.operand(0))))
        failAt(m, id, "variable pointers cannot be written as text");
      return {};
    case ControlBarrier:
    case MemoryBarrier: return lowerBarrier(b, id, prelude_);
    case DemoteToHelperInvocation: prelude_.require(23, "demoting to a helper invocation"); return {};
    case IsHelperInvocationEXT: prelude_.require({21, 23}, "asking for helper invocations"); return {};
    case BeginInvocationInterlockEXT:  // the resources are in a raster order group instead
    case EndInvocationInterlockEXT: return erased(m, id);
    case ExtInst:
      return m.nameOf(inst.operand(0)).starts_with("NonSemantic.") ? erased(m, id) : expandTrinaryMinMax(b, id);
    case Intrinsic: return {};
    default: break;
  }
  if (isAtomic(inst.op)) return lowerAtomic(b, id, prelude_);
  if (isSubgroupOperation(inst.op)) return lowerSubgroupOperation(b, id, stage_, prelude_);
  return traits(inst.op).signature ? lowerArithmetic(b, id, prelude_) : lowerRayQuery(b, id, prelude_);
}

}  // namespace sheen::msl
