// One row per op that sheen understands.
//
// A signature has a letter for the result and then one for each operand; the verifier holds instructions to it.
//
//   f i b   float, integer or boolean; a scalar or a vector, and as an operand with the result's component count
//   F I B   the same, but a scalar        x y z   the same, with any component count
//   =       the result's type             w       an integer with the result's width and component count
//   0       the first operand's type      c       an integer with the first operand's width and component count
//   n       any numeric scalar or vector  m       a matrix
//   p       a pointer                     t s     an image, a sampled image
//   *       any value                     -       no result
//   +       any further values            ?       operands that the verifier checks by itself
#include <algorithm>
#include <numbers>

#include "ir/op.h"
#include "ir/scalars.h"

namespace sheen {
namespace {

using namespace scalars;
using std::numbers::pi;

struct Row {
  Op op;
  OpTraits traits;

  template <class Field>
  constexpr Row with(Field OpTraits::*field, Field value) const {
    Row row = *this;
    row.traits.*field = value;
    return row;
  }
  constexpr Row commutes() const { return with(&OpTraits::commutative, true); }
  constexpr Row isSigned() const { return with(&OpTraits::signedness, Signedness::Signed); }
  constexpr Row isUnsigned() const { return with(&OpTraits::signedness, Signedness::Unsigned); }
  constexpr Row derivative() const { return with(&OpTraits::convergence, Convergence::Derivative); }
  constexpr Row subgroup() const { return with(&OpTraits::convergence, Convergence::Subgroup); }
};

constexpr Row row(Op op, const char* signature, Effect effect, Fold fold = nullptr) {
  return {op, {signature, effect, Convergence::None, Signedness::Either, false, false, fold}};
}
constexpr Row pure(Op op, const char* signature, Fold fold = nullptr) { return row(op, signature, Effect::None, fold); }
constexpr Row approximate(Op op, const char* signature, Fold fold = nullptr) {
  return pure(op, signature, fold).with(&OpTraits::isApproximate, true);
}
constexpr Row reads(Op op, const char* signature) { return row(op, signature, Effect::Reads); }
constexpr Row writes(Op op, const char* signature) { return row(op, signature, Effect::Writes); }
constexpr Row ends(Op op, const char* signature) { return row(op, signature, Effect::Terminates); }
constexpr Row lanes(Op op, const char* signature) { return reads(op, signature).subgroup(); }

bool dividesSigned(const Scalars& x) { return s(x, 1) != 0 && s(x, 1) != -1; }
bool hasRemainder(const Scalars& x) { return s(x, 0) >= 0 && s(x, 1) > 0; }
bool shiftsInRange(const Scalars& x) { return u(x, 1) < x.width; }
bool fitsSigned(const Scalars& x) { return std::fabs(f(x, 0)) < std::ldexp(1.0, int(x.resultWidth) - 1); }
bool fitsUnsigned(const Scalars& x) { return f(x, 0) >= 0 && f(x, 0) < std::ldexp(1.0, int(x.resultWidth)); }
double lesser(double a, double b) { return b < a ? b : a; }
double greater(double a, double b) { return a < b ? b : a; }

double smoothStep(double t) { return t * t * (3 - 2 * t); }

#define FOLD_IF(condition, result) [](const Scalars& x) { return (condition) ? Bits(result) : std::nullopt; }
#define FOLD(result) [](const Scalars& x) { return Bits(result); }
#define FOLD_REAL(result) FOLD(real(x, result))
// The condition is the range of arguments for which Vulkan states a precision.
#define FOLD_NEAR(condition, result) FOLD_IF(condition, nearly(x, result))

using enum Op;

// clang-format off
constexpr Row kRows[] = {
    pure(SNegate, "iw", FOLD(0 - u(x, 0))).isSigned(),
    pure(IAdd, "iww", FOLD(u(x, 0) + u(x, 1))).commutes(),
    pure(ISub, "iww", FOLD(u(x, 0) - u(x, 1))),
    pure(IMul, "iww", FOLD(u(x, 0) * u(x, 1))).commutes(),
    pure(UDiv, "iww", FOLD_IF(u(x, 1) != 0, u(x, 0) / u(x, 1))).isUnsigned(),
    pure(SDiv, "iww", FOLD_IF(dividesSigned(x), s(x, 0) / s(x, 1))).isSigned(),
    pure(UMod, "iww", FOLD_IF(u(x, 1) != 0, u(x, 0) % u(x, 1))).isUnsigned(),
    pure(SRem, "iww", FOLD_IF(hasRemainder(x), s(x, 0) % s(x, 1))).isSigned(),
    pure(SMod, "iww", FOLD_IF(hasRemainder(x), s(x, 0) % s(x, 1))).isSigned(),
    pure(SAbs, "iw", FOLD(s(x, 0) < 0 ? 0 - u(x, 0) : u(x, 0))).isSigned(),
    pure(SSign, "iw", FOLD(int(s(x, 0) > 0) - int(s(x, 0) < 0))).isSigned(),
    pure(UMin, "iww", FOLD(u(x, u(x, 1) < u(x, 0) ? 1 : 0))).isUnsigned().commutes(),
    pure(SMin, "iww", FOLD(u(x, s(x, 1) < s(x, 0) ? 1 : 0))).isSigned().commutes(),
    pure(UMax, "iww", FOLD(u(x, u(x, 1) > u(x, 0) ? 1 : 0))).isUnsigned().commutes(),
    pure(SMax, "iww", FOLD(u(x, s(x, 1) > s(x, 0) ? 1 : 0))).isSigned().commutes(),
    pure(UClamp, "iwww", FOLD_IF(u(x, 1) <= u(x, 2), std::clamp(u(x, 0), u(x, 1), u(x, 2)))).isUnsigned(),
    pure(SClamp, "iwww", FOLD_IF(s(x, 1) <= s(x, 2), int64_t(std::clamp(s(x, 0), s(x, 1), s(x, 2))))).isSigned(),
    pure(IAddCarry, "*y0"),
    pure(ISubBorrow, "*y0"),
    pure(UMulExtended, "*y0"),
    pure(SMulExtended, "*y0"),
    pure(SDot, "Iyy"), pure(UDot, "Iyy"), pure(SUDot, "Iyy"),
    pure(SDotAccSat, "Iyy="), pure(UDotAccSat, "Iyy="), pure(SUDotAccSat, "Iyy="),

    pure(Not, "iw", FOLD(~u(x, 0))),
    pure(BitwiseAnd, "iww", FOLD(u(x, 0) & u(x, 1))).commutes(),
    pure(BitwiseOr, "iww", FOLD(u(x, 0) | u(x, 1))).commutes(),
    pure(BitwiseXor, "iww", FOLD(u(x, 0) ^ u(x, 1))).commutes(),
    pure(ShiftLeftLogical, "iwi", FOLD_IF(shiftsInRange(x), u(x, 0) << u(x, 1))),
    pure(ShiftRightLogical, "iwi", FOLD_IF(shiftsInRange(x), u(x, 0) >> u(x, 1))).isUnsigned(),
    pure(ShiftRightArithmetic, "iwi", FOLD_IF(shiftsInRange(x), s(x, 0) >> u(x, 1))).isSigned(),
    pure(BitFieldInsert, "i==II"),
    pure(BitFieldSExtract, "i=II").isSigned(),
    pure(BitFieldUExtract, "i=II").isUnsigned(),
    pure(BitReverse, "i="),
    pure(BitCount, "ii", FOLD(std::popcount(u(x, 0)))),
    pure(FindILsb, "iw", FOLD(u(x, 0) == 0 ? -1 : std::countr_zero(u(x, 0)))),
    pure(FindSMsb, "iw", FOLD(63 - std::countl_zero(uint64_t(s(x, 0) < 0 ? ~s(x, 0) : s(x, 0))))).isSigned(),
    pure(FindUMsb, "iw", FOLD(63 - std::countl_zero(u(x, 0)))).isUnsigned(),

    pure(FNegate, "f=", FOLD_REAL(-f(x, 0))),
    pure(FAdd, "f==", FOLD_REAL(f(x, 0) + f(x, 1))).commutes(),
    pure(FSub, "f==", FOLD_REAL(f(x, 0) - f(x, 1))),
    pure(FMul, "f==", FOLD_REAL(f(x, 0) * f(x, 1))).commutes(),
    pure(FDiv, "f==", FOLD_IF(f(x, 1) != 0, real(x, f(x, 0) / f(x, 1)))),
    approximate(FRem, "f==", FOLD_IF(f(x, 0) > 0 && f(x, 1) > 0, real(x, std::fmod(f(x, 0), f(x, 1))))),
    approximate(FMod, "f==", FOLD_IF(f(x, 1) > 0, real(x, f(x, 0) - f(x, 1) * std::floor(f(x, 0) / f(x, 1))))),
    pure(VectorTimesScalar, "f=F", FOLD_REAL(f(x, 0) * f(x, 1))),
    pure(FAbs, "f=", FOLD_REAL(std::fabs(f(x, 0)))),
    pure(FSign, "f=", FOLD_IF(f(x, 0) != 0, real(x, std::copysign(1.0, f(x, 0))))),
    pure(Round, "f=", FOLD_IF(f(x, 0) - std::floor(f(x, 0)) != 0.5, real(x, std::round(f(x, 0))))),
    pure(RoundEven, "f=", FOLD_REAL(std::nearbyint(f(x, 0)))),
    pure(Trunc, "f=", FOLD_REAL(std::trunc(f(x, 0)))),
    pure(Floor, "f=", FOLD_REAL(std::floor(f(x, 0)))),
    pure(Ceil, "f=", FOLD_REAL(std::ceil(f(x, 0)))),
    pure(Fract, "f=", FOLD_REAL(f(x, 0) - std::floor(f(x, 0)))),
    pure(Sqrt, "f=", FOLD_REAL(std::sqrt(f(x, 0)))),
    pure(FMin, "f==", FOLD_REAL(lesser(f(x, 0), f(x, 1)))),
    pure(FMax, "f==", FOLD_REAL(greater(f(x, 0), f(x, 1)))),
    pure(FClamp, "f===", FOLD_IF(f(x, 1) <= f(x, 2), real(x, lesser(greater(f(x, 0), f(x, 1)), f(x, 2))))),
    pure(Step, "f==", FOLD_REAL(f(x, 1) < f(x, 0) ? 0.0 : 1.0)),
    pure(NMin, "f==", FOLD_REAL(lesser(f(x, 0), f(x, 1)))),
    pure(NMax, "f==", FOLD_REAL(greater(f(x, 0), f(x, 1)))),
    pure(NClamp, "f===", FOLD_IF(f(x, 1) <= f(x, 2), real(x, lesser(greater(f(x, 0), f(x, 1)), f(x, 2))))),
    approximate(FMix, "f===", FOLD_REAL(f(x, 0) * (1 - f(x, 2)) + f(x, 1) * f(x, 2))),
    approximate(SmoothStep, "f===", FOLD_IF(f(x, 0) < f(x, 1),
                real(x, smoothStep(lesser(greater((f(x, 2) - f(x, 0)) / (f(x, 1) - f(x, 0)), 0), 1))))),
    approximate(Fma, "f===", FOLD_IF(real(x, f(x, 0) * f(x, 1)), real(x, f(x, 0) * f(x, 1) + f(x, 2)))),
    approximate(Radians, "f=", FOLD_REAL(f(x, 0) * (pi / 180))),
    approximate(Degrees, "f=", FOLD_REAL(f(x, 0) * (180 / pi))),
    approximate(InverseSqrt, "f=", FOLD_IF(f(x, 0) > 0, real(x, 1 / std::sqrt(f(x, 0))))),
    approximate(Sin, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= pi, std::sin(f(x, 0)))),
    approximate(Cos, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= pi, std::cos(f(x, 0)))),
    approximate(Tan, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 1.5, std::tan(f(x, 0)))),
    approximate(Asin, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 1, std::asin(f(x, 0)))),
    approximate(Acos, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 1, std::acos(f(x, 0)))),
    approximate(Atan, "f=", FOLD_NEAR(true, std::atan(f(x, 0)))),
    approximate(Atan2, "f==", FOLD_NEAR(f(x, 0) != 0 && f(x, 1) != 0, std::atan2(f(x, 0), f(x, 1)))),
    approximate(Sinh, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 10, std::sinh(f(x, 0)))),
    approximate(Cosh, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 10, std::cosh(f(x, 0)))),
    approximate(Tanh, "f=", FOLD_NEAR(std::fabs(f(x, 0)) <= 10, std::tanh(f(x, 0)))),
    pure(Asinh, "f="), pure(Acosh, "f="), pure(Atanh, "f="),
    approximate(Pow, "f==", FOLD_NEAR(f(x, 0) > 0 && std::pow(f(x, 0), f(x, 1)) > 0, std::pow(f(x, 0), f(x, 1)))),
    approximate(Exp, "f=", FOLD_NEAR(f(x, 0) > -200, std::exp(f(x, 0)))),
    approximate(Exp2, "f=", FOLD_NEAR(f(x, 0) > -200, std::exp2(f(x, 0)))),
    approximate(Log, "f=", FOLD_NEAR(f(x, 0) > 0, std::log(f(x, 0)))),
    approximate(Log2, "f=", FOLD_NEAR(f(x, 0) > 0, std::log2(f(x, 0)))),
    writes(Modf, "f=p"), pure(ModfStruct, "*x"),
    writes(Frexp, "f=p"), pure(FrexpStruct, "*x"),
    pure(Ldexp, "f=i"),
    pure(QuantizeToF16, "f="),

    // These are not componentwise, so fold.cpp has their arithmetic.
    approximate(Dot, "Fx0").commutes(),
    approximate(Length, "Fx"), approximate(Distance, "Fx0"), approximate(Cross, "f=="), approximate(Normalize, "f="),
    pure(FaceForward, "f==="), pure(Reflect, "f=="), pure(Refract, "f==F"),
    approximate(MatrixTimesScalar, "*=F"), approximate(VectorTimesMatrix, "fxm"), approximate(MatrixTimesVector, "fmx"),
    approximate(MatrixTimesMatrix, "mmm"), approximate(OuterProduct, "mxx"), pure(Transpose, "mm"),
    pure(Determinant, "Fm"), pure(MatrixInverse, "m="),

    pure(ConvertFToU, "if", FOLD_IF(fitsUnsigned(x), uint64_t(f(x, 0)))).isUnsigned(),
    pure(ConvertFToS, "if", FOLD_IF(fitsSigned(x), int64_t(f(x, 0)))).isSigned(),
    pure(ConvertSToF, "fi", FOLD_IF(x.width <= 32, real(x, double(s(x, 0))))).isSigned(),
    pure(ConvertUToF, "fi", FOLD_IF(x.width <= 32, real(x, double(u(x, 0))))).isUnsigned(),
    pure(UConvert, "ii", FOLD(u(x, 0))).isUnsigned(),
    pure(SConvert, "ii", FOLD(s(x, 0))).isSigned(),
    pure(FConvert, "ff", FOLD_IF(x.resultWidth > x.width, real(x, f(x, 0)))),
    pure(Bitcast, "**", FOLD_IF(x.resultWidth == x.width, u(x, 0))),
    pure(ConvertPtrToU, "Ip"), pure(ConvertUToPtr, "pI"),
    pure(PackSnorm4x8, "Ix"), pure(PackUnorm4x8, "Ix"), pure(PackSnorm2x16, "Ix"), pure(PackUnorm2x16, "Ix"),
    pure(PackHalf2x16, "Ix"), pure(PackDouble2x32, "Fy"),
    pure(UnpackSnorm4x8, "fI"), pure(UnpackUnorm4x8, "fI"), pure(UnpackSnorm2x16, "fI"), pure(UnpackUnorm2x16, "fI"),
    pure(UnpackHalf2x16, "fI"), pure(UnpackDouble2x32, "iF"),

    pure(LogicalNot, "b=", FOLD(u(x, 0) == 0)),
    pure(LogicalAnd, "b==", FOLD(u(x, 0) & u(x, 1))).commutes(),
    pure(LogicalOr, "b==", FOLD(u(x, 0) | u(x, 1))).commutes(),
    pure(LogicalEqual, "b==", FOLD(u(x, 0) == u(x, 1))).commutes(),
    pure(LogicalNotEqual, "b==", FOLD(u(x, 0) != u(x, 1))).commutes(),
    pure(Any, "Bz"), pure(All, "Bz"),
    pure(IsNan, "bf"), pure(IsInf, "bf"),
    pure(Select, "*z=="),
    pure(IEqual, "bic", FOLD(u(x, 0) == u(x, 1))).commutes(),
    pure(INotEqual, "bic", FOLD(u(x, 0) != u(x, 1))).commutes(),
    pure(ULessThan, "bic", FOLD(u(x, 0) < u(x, 1))).isUnsigned(),
    pure(ULessThanEqual, "bic", FOLD(u(x, 0) <= u(x, 1))).isUnsigned(),
    pure(UGreaterThan, "bic", FOLD(u(x, 0) > u(x, 1))).isUnsigned(),
    pure(UGreaterThanEqual, "bic", FOLD(u(x, 0) >= u(x, 1))).isUnsigned(),
    pure(SLessThan, "bic", FOLD(s(x, 0) < s(x, 1))).isSigned(),
    pure(SLessThanEqual, "bic", FOLD(s(x, 0) <= s(x, 1))).isSigned(),
    pure(SGreaterThan, "bic", FOLD(s(x, 0) > s(x, 1))).isSigned(),
    pure(SGreaterThanEqual, "bic", FOLD(s(x, 0) >= s(x, 1))).isSigned(),
    // NaN is never folded, so the ordered and unordered forms agree.
    pure(FOrdEqual, "bf0", FOLD(f(x, 0) == f(x, 1))).commutes(),
    pure(FUnordEqual, "bf0", FOLD(f(x, 0) == f(x, 1))).commutes(),
    pure(FOrdNotEqual, "bf0", FOLD(f(x, 0) != f(x, 1))).commutes(),
    pure(FUnordNotEqual, "bf0", FOLD(f(x, 0) != f(x, 1))).commutes(),
    pure(FOrdLessThan, "bf0", FOLD(f(x, 0) < f(x, 1))),
    pure(FUnordLessThan, "bf0", FOLD(f(x, 0) < f(x, 1))),
    pure(FOrdLessThanEqual, "bf0", FOLD(f(x, 0) <= f(x, 1))),
    pure(FUnordLessThanEqual, "bf0", FOLD(f(x, 0) <= f(x, 1))),
    pure(FOrdGreaterThan, "bf0", FOLD(f(x, 0) > f(x, 1))),
    pure(FUnordGreaterThan, "bf0", FOLD(f(x, 0) > f(x, 1))),
    pure(FOrdGreaterThanEqual, "bf0", FOLD(f(x, 0) >= f(x, 1))),
    pure(FUnordGreaterThanEqual, "bf0", FOLD(f(x, 0) >= f(x, 1))),

    pure(CompositeConstruct, "*+"), pure(CompositeExtract, "**"), pure(CompositeInsert, "**="),
    pure(VectorShuffle, "***"), pure(VectorExtractDynamic, "**I"), pure(VectorInsertDynamic, "*=*I"),
    pure(CopyObject, "*="), pure(CopyLogical, "**"),
    pure(Splat, "**"), pure(Dereference, "pp"), pure(NonUniformIndex, "I="),

    pure(DebugDeclare, "-?"), pure(DebugValue, "-?"),

    pure(Variable, "p+"),
    reads(Load, "*p+"),
    writes(Store, "-p*+"),
    pure(AccessChain, "pp+"),
    pure(PtrAccessChain, "ppI+"),
    pure(ArrayLength, "Ip"),
    pure(PtrEqual, "Bp0"), pure(PtrNotEqual, "Bp0"), pure(PtrDiff, "Ip0"),
    writes(FunctionCall, "*?").subgroup(),

    pure(DPdx, "f=").derivative(), pure(DPdxFine, "f=").derivative(), pure(DPdxCoarse, "f=").derivative(),
    pure(DPdy, "f=").derivative(), pure(DPdyFine, "f=").derivative(), pure(DPdyCoarse, "f=").derivative(),
    pure(Fwidth, "f=").derivative(), pure(FwidthFine, "f=").derivative(), pure(FwidthCoarse, "f=").derivative(),
    pure(InterpolateAtCentroid, "fp"), pure(InterpolateAtSample, "fpI"), pure(InterpolateAtOffset, "fpx").derivative(),

    // Sampled images cannot change while a shader runs, so only storage image reads count as reads.
    pure(SampledImage, "st*"), pure(Image, "ts"), pure(ImageTexelPointer, "ppyI"),
    pure(ImageSampleImplicitLod, "nsn+").derivative(), pure(ImageSampleExplicitLod, "nsn+"),
    pure(ImageSampleDrefImplicitLod, "nsxF+").derivative(), pure(ImageSampleDrefExplicitLod, "nsxF+"),
    pure(ImageSampleProjImplicitLod, "nsx+").derivative(), pure(ImageSampleProjExplicitLod, "nsx+"),
    pure(ImageSampleProjDrefImplicitLod, "nsxF+").derivative(), pure(ImageSampleProjDrefExplicitLod, "nsxF+"),
    pure(ImageFetch, "nty+"), pure(ImageGather, "nsxI+"), pure(ImageDrefGather, "nsxF+"),
    reads(ImageRead, "nty+"), writes(ImageWrite, "-tyn+"),
    pure(ImageSparseSampleImplicitLod, "*sn+").derivative(), pure(ImageSparseSampleExplicitLod, "*sn+"),
    pure(ImageSparseSampleDrefImplicitLod, "*sxF+").derivative(), pure(ImageSparseSampleDrefExplicitLod, "*sxF+"),
    pure(ImageSparseFetch, "*ty+"), pure(ImageSparseGather, "*sxI+"), pure(ImageSparseDrefGather, "*sxF+"),
    reads(ImageSparseRead, "*ty+"), pure(ImageSparseTexelsResident, "BI"),
    pure(ImageQuerySize, "it"), pure(ImageQuerySizeLod, "itI"), pure(ImageQueryLod, "fsn").derivative(),
    pure(ImageQueryLevels, "It"), pure(ImageQuerySamples, "It"),

    writes(AtomicLoad, "npII"), writes(AtomicStore, "-pIIn"), writes(AtomicExchange, "npII="),
    writes(AtomicCompareExchange, "IpIII=="), writes(AtomicIIncrement, "IpII"), writes(AtomicIDecrement, "IpII"),
    writes(AtomicIAdd, "IpII="), writes(AtomicISub, "IpII="),
    writes(AtomicSMin, "IpII=").isSigned(), writes(AtomicUMin, "IpII=").isUnsigned(),
    writes(AtomicSMax, "IpII=").isSigned(), writes(AtomicUMax, "IpII=").isUnsigned(),
    writes(AtomicAnd, "IpII="), writes(AtomicOr, "IpII="), writes(AtomicXor, "IpII="),
    writes(AtomicFAddEXT, "fpII="), writes(AtomicFMinEXT, "fpII="), writes(AtomicFMaxEXT, "fpII="),
    writes(ControlBarrier, "-III").subgroup(), writes(MemoryBarrier, "-II").subgroup(),
    writes(DemoteToHelperInvocation, "-"), reads(IsHelperInvocationEXT, "B"),

    lanes(GroupNonUniformElect, "BI"), lanes(GroupNonUniformAll, "BIB"), lanes(GroupNonUniformAny, "BIB"),
    lanes(GroupNonUniformAllEqual, "BI*"), lanes(GroupNonUniformBallot, "iIB"),
    lanes(GroupNonUniformInverseBallot, "BIy"), lanes(GroupNonUniformBallotBitExtract, "BIyI"),
    lanes(GroupNonUniformBallotBitCount, "IIy"),
    lanes(GroupNonUniformBallotFindLSB, "IIy"), lanes(GroupNonUniformBallotFindMSB, "IIy"),
    lanes(GroupNonUniformBroadcast, "*I=I"), lanes(GroupNonUniformBroadcastFirst, "*I="),
    lanes(GroupNonUniformShuffle, "*I=I"), lanes(GroupNonUniformShuffleXor, "*I=I"),
    lanes(GroupNonUniformShuffleUp, "*I=I"), lanes(GroupNonUniformShuffleDown, "*I=I"),
    lanes(GroupNonUniformQuadBroadcast, "*I=I"), lanes(GroupNonUniformQuadSwap, "*I=I"),
    lanes(GroupNonUniformIAdd, "iI=+"), lanes(GroupNonUniformFAdd, "fI=+"),
    lanes(GroupNonUniformIMul, "iI=+"), lanes(GroupNonUniformFMul, "fI=+"),
    lanes(GroupNonUniformSMin, "iI=+").isSigned(), lanes(GroupNonUniformUMin, "iI=+").isUnsigned(),
    lanes(GroupNonUniformSMax, "iI=+").isSigned(), lanes(GroupNonUniformUMax, "iI=+").isUnsigned(),
    lanes(GroupNonUniformFMin, "fI=+"), lanes(GroupNonUniformFMax, "fI=+"),
    lanes(GroupNonUniformBitwiseAnd, "iI=+"), lanes(GroupNonUniformBitwiseOr, "iI=+"),
    lanes(GroupNonUniformBitwiseXor, "iI=+"), lanes(GroupNonUniformLogicalAnd, "bI=+"),
    lanes(GroupNonUniformLogicalOr, "bI=+"), lanes(GroupNonUniformLogicalXor, "bI=+"),

    ends(Branch, "-?"), ends(If, "-B?"), ends(Loop, "-?"), ends(Switch, "-I?"), ends(Once, "-?"),
    ends(Return, "-+"), ends(Unreachable, "-"), ends(Kill, "-"), ends(TerminateInvocation, "-"),
    ends(IgnoreIntersectionKHR, "-"), ends(TerminateRayKHR, "-"), ends(EmitMeshTasksEXT, "-III+"),
};
// clang-format on

}  // namespace

constexpr std::array<OpTraits, kOpCount> kOpTraits = [] {
  std::array<OpTraits, kOpCount> table{};
  for (const Row& row : kRows) table[size_t(row.op)] = row.traits;
  return table;
}();

}  // namespace sheen
