#include "emit/hlsl/operations.h"

#include "emit/hlsl/stages.h"
#include "emit/lower/arithmetic.h"
#include "emit/lower/barriers.h"
#include "emit/lower/composites.h"
#include "emit/lower/expansions.h"
#include "ir/analysis/memory.h"
#include "ir/analysis/presence.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"

namespace sheen::hlsl {
namespace {

using spv::StorageClass;

bool isOrderComparison(Op op) {
  return (op >= Op::UGreaterThan && op <= Op::SLessThanEqual) ||
         (op >= Op::FOrdLessThan && op <= Op::FUnordGreaterThanEqual);
}

// Whether it is made of nothing but constants, as far as a short search shows.
bool mayBeFolded(const Module& m, Id value) {
  constexpr size_t kMostParts = 256;
  std::vector<Id> parts{value};
  for (size_t i = 0; i < parts.size() && i < kMostParts; ++i) {
    const Inst& part = m[parts[i]];
    if (part.op == Op::Variable || part.op == Op::FunctionParameter || part.op == Op::FunctionCall) return false;
    if (part.parent) parts.insert(parts.end(), part.operands().begin(), part.operands().end());
  }
  return true;
}

// DXIL has only arithmetic for doubles. DXC would quietly work these out in single precision.
bool lacksDoubleForm(Op op) {
  using enum Op;
  constexpr std::array kSingleOnly = {Round,       RoundEven, Trunc,       Floor,   Ceil,       Fract,       Sqrt,
                                      InverseSqrt, FMod,      FRem,        Modf,    ModfStruct, Length,      Distance,
                                      Normalize,   Cross,     FaceForward, Reflect, Refract,    Determinant, Step,
                                      SmoothStep,  FMix,      IsNan,       IsInf,   Dot};
  return contains(kSingleOnly, op);
}

// In the two arms of `?:`, DXC merges two evaluations into one whose input it can no longer trace.
Id pinned(Module& m, Id evaluation) {
  m[evaluation].flags.add(Flag::Pinned);
  return evaluation;
}

// An input that is not interpolated is an array over the vertices, which HLSL reads through a function.
Id loadPerVertex(Builder& b, Id id) {
  Module& m = b.m;
  auto [root, indices] = accessPath(m, m[id].operand(0));
  if (indices.empty()) return accessByParts(b, id);
  auto atVertex = [&, variable = root](Id vertex) {
    return b.intrinsic("GetAttributeAtVertex($*)", partType(m, storedType(m, variable)), {variable, vertex});
  };
  Id vertex = indices[0];
  Id value = isConstant(m, vertex) ? atVertex(vertex) : pinned(m, atVertex(intConstant(m, 0)));
  for (uint32_t i = 1; i < 3 && !isConstant(m, vertex); ++i) {
    Id number = constantFromBits(m, m.typeOf(vertex), i);
    Id other = pinned(m, atVertex(number));
    value = b.select(b.compare(Op::IEqual, vertex, number), other, value);
  }
  return indices.size() == 1 ? b.slice(value, 0, componentCount(m, m.typeOf(id)))
                             : b.make(Op::VectorExtractDynamic, m.typeOf(id), {value, indices[1]});
}

// DXC cannot interpolate an input that is indexed at run time, so a copy is indexed.
Id indexCopyOfInput(Builder& b, Id input, Id index) {
  Module& m = b.m;
  if (!interpolatesInputs(m) || !isGlobalVariable(m, input) || storageAt(m, input) != StorageClass::Input ||
      isConstant(m, index))
    return {};
  Id copy = b.variable(storedType(m, input));
  b.store(copy, b.load(input));
  return b.load(b.chain(copy, {index}));
}

Id lowerIndexing(Builder& b, Id id) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (inst.operandCount() == 1) return inst.operand(0);
  if (m[inst.operand(0)].op == Op::Splat) return m[inst.operand(0)].operand(0);  // which DXC fails to index in SPIR-V
  if (inst.op == Op::AccessChain &&
      (storageAt(m, id) == StorageClass::Input || storageAt(m, id) == StorageClass::Output)) {
    if (Id place = lowerStageAccess(b, id)) return place;
  }
  clampConstantIndices(m, id);
  bool isOfLoad = inst.op == Op::VectorExtractDynamic && m[inst.operand(0)].op == Op::Load;
  return isOfLoad ? indexCopyOfInput(b, m[inst.operand(0)].operand(0), inst.operand(1)) : Id{};
}

// A cbuffer is not a value.
Id lowerLoad(Builder& b, Id id) {
  Module& m = b.m;
  Id address = m[id].operand(0);
  StorageClass storage = storageAt(m, address);
  if (storage == StorageClass::Output) return lowerStageAccess(b, id);
  if (storage == StorageClass::Input) {
    if (hasDecoration(m, rootOf(m, address), spv::Decoration::PerVertexKHR) &&
        stageOf(m) == spv::ExecutionModel::Fragment)
      return loadPerVertex(b, id);
    if (Id narrowed = lowerStageAccess(b, id)) return narrowed;
    return m[address].op == Op::AccessChain ? indexCopyOfInput(b, m[address].operand(0), m[address].operand(1)) : Id{};
  }
  Id type = m.typeOf(id);
  if ((storage != StorageClass::Uniform && storage != StorageClass::PushConstant) || !isAggregate(m, type)) return {};
  Id block = innermostElement(m, storedType(m, rootOf(m, address)));
  if (innermostElement(m, storedType(m, address)) != block) return {};
  return b.generate(type, [&](uint32_t i) { return b.load(b.partAddress(address, i)); });
}

// `?:` takes a scalar condition and no struct or array; select() is only in HLSL 2021.
Id lowerSelect(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  if (isAggregate(m, inst.type)) return selectByParts(b, id);
  Id& condition = inst.operands()[0];
  if (m[condition].op == Op::Splat) condition = m[condition].operand(0);
  if (!isVector(m, m.typeOf(condition))) return {};
  if (isNumber(m, inst.operand(1), 1) && isNumber(m, inst.operand(2), 0))
    return b.intrinsic("$T($0)", inst.type, {condition});
  return applyPerComponent(b, id);
}

// Compilers differ on the type of a shift whose operands' types differ.
Id lowerShift(Builder& b, Id id) {
  Id& count = b.m[id].operands()[1];
  count = b.convert(b.m.typeOf(id), count);
  return {};
}

// Offsets are in sixteenths of a pixel, from -8 to 7.
Id interpolateAtOffset(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  return pinned(b.m, b.intrinsic("EvaluateAttributeSnapped($0, clamp(int2(floor($1 * 16.0f)), -8, 7))", inst.type,
                                 inst.operands(), inst.op));
}

// FXC takes isnan() and isinf() for false.
Id testExponent(Builder& b, Id id) {
  Module& m = b.m;
  Id value = m[id].operand(0);
  if (bitWidth(m, m.typeOf(value)) != 32) return {};
  Id type = withScalar(m, m.typeOf(value), uintType(m));
  Id magnitude = b.apply(Op::BitwiseAnd, {b.bitcast(type, value), constantFromBits(m, type, 0x7fffffff)});
  return b.compare(m[id].op == Op::IsNan ? Op::UGreaterThan : Op::IEqual, magnitude,
                   constantFromBits(m, type, 0x7f800000));
}

Id expandFwidth(Builder& b, Id id) {
  const Inst& inst = b.m[id];
  bool isFine = inst.op == Op::FwidthFine;
  auto change = [&](Op op) { return b.apply(Op::FAbs, {b.apply(op, inst.operands())}); };
  return b.apply(Op::FAdd,
                 {change(isFine ? Op::DPdxFine : Op::DPdxCoarse), change(isFine ? Op::DPdyFine : Op::DPdyCoarse)});
}

Id lowerByOp(Builder& b, Id id, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  switch (inst.op) {
    case Op::Select: return lowerSelect(b, id);
    case Op::LogicalAnd:
    case Op::LogicalOr: return isVector(m, inst.type) ? applyPerComponent(b, id) : Id{};
    case Op::ShiftLeftLogical:
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return lowerShift(b, id);
    case Op::Bitcast: return lowerBitcast(b, id);
    case Op::PackDouble2x32:
    case Op::UnpackDouble2x32: return b.bitcast(inst.type, inst.operand(0));
    case Op::BitCount:
    case Op::BitReverse:
    case Op::FindILsb:
    case Op::FindSMsb:
    case Op::FindUMsb: return lowerBitQuery(b, id);
    case Op::FClamp:
    case Op::NClamp:
      if (!isNumber(m, inst.operand(1), 0) || !isNumber(m, inst.operand(2), 1)) return {};
      return b.intrinsic("saturate($0)", inst.type, {inst.operand(0)});
    case Op::Fma: return bitWidth(m, inst.type) == 64 ? b.intrinsic("fma($*)", inst.type, inst.operands()) : Id{};
    case Op::Length:
    case Op::Distance:
    case Op::Normalize:
    case Op::FaceForward:
    case Op::Reflect:
    case Op::Refract: return expandScalarGeometry(b, id);
    case Op::SMod:
    case Op::SRem:  // a call is no constant expression
      return inst.has(Flag::Specialised) ? expandSignedRemainder(b, id) : callLibrary(b, id, needs);
    case Op::BeginInvocationInterlockEXT:
    case Op::EndInvocationInterlockEXT: return erased(m, id);  // see isRasteriserOrdered()
    case Op::PtrAccessChain: refuse(m, id, "a variable pointer");
    case Op::OuterProduct: return expandOuterProduct(b, id);
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return expandWideArithmetic(b, id);
    case Op::SDot:
    case Op::UDot:
    case Op::SUDot:
    case Op::SDotAccSat:
    case Op::UDotAccSat:
    case Op::SUDotAccSat: return expandIntegerDot(b, id);
    case Op::IsNan:
    case Op::IsInf: return needs.isForFxc() ? testExponent(b, id) : Id{};
    case Op::FwidthFine:
    case Op::FwidthCoarse: return expandFwidth(b, id);
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample: pinned(m, id); return {};
    case Op::InterpolateAtOffset: return interpolateAtOffset(b, id);
    case Op::IsHelperInvocationEXT: needs.needModel(66, id, "IsHelperLane()"); return {};
    case Op::ControlBarrier:
    case Op::MemoryBarrier: return lowerBarrier(b, id);
    case Op::ExtInst:  // a non-semantic one, such as a debug printf, by its definition changes no result
      return m.nameOf(inst.operand(0)).starts_with("NonSemantic.") ? erased(m, id) : expandTrinaryMinMax(b, id);
    default: break;
  }
  if (isAtomic(inst.op)) return lowerAtomic(b, id, {inst.operand(0)}, needs);
  if (traits(inst.op).convergence != Convergence::Subgroup) return callLibrary(b, id, needs);
  if (Id result = lowerWaveOperation(b, id, needs)) {
    needs.needModel(60, id, "a subgroup operation");
    return result;
  }
  return traits(inst.op).signature ? Id{} : lowerRayQuery(b, id, needs);
}

}  // namespace

Id lowerOperation(Builder& b, Id id, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  switch (inst.op) {
    case Op::Load: return lowerLoad(b, id);
    case Op::AccessChain:
    case Op::VectorExtractDynamic: return lowerIndexing(b, id);
    case Op::Store: return storageAt(m, inst.operand(0)) == StorageClass::Output ? lowerStageAccess(b, id) : Id{};
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::InterpolateAtOffset:
      if (Id narrowed = lowerStageAccess(b, id)) return narrowed;
      break;
    case Op::Variable:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::VectorShuffle:
    case Op::FunctionCall:
    case Op::CopyObject:
    case Op::Intrinsic: return {};
    case Op::SDiv:
    case Op::UDiv:
    case Op::SMod:
    case Op::SRem:
    case Op::UMod:
    case Op::ConvertFToS:
    case Op::ConvertFToU:
      if (Id settled = settleUndefinedResult(b, id)) return settled;
      break;
    default: break;
  }
  // glslang would fold it to the outcome for the first components.
  if (isOrderComparison(inst.op) && isVector(m, inst.type) && mayBeFolded(m, id)) return applyPerComponent(b, id);
  typeLiteralOperands(b, id);
  if (inst.operandCount() > 0 && bitWidth(m, m.typeOf(inst.operand(0))) == 64 && lacksDoubleForm(inst.op))
    refuse(m, id, fmt::format("{} of a double", spv::nameOf(inst.op)));
  if (traits(inst.op).convergence == Convergence::Derivative && hasWorkgroups(stageOf(m))) {
    needs.needModel(66, id, "a derivative in a compute shader");
  }
  return lowerByOp(b, id, needs);
}

void dropImplicitSplats(Module& m) {
  auto scalarIn = [&](Id value) {
    const Inst& inst = m[value];
    bool isSplat = inst.op == Op::Splat || (inst.op == Op::ConstantComposite && uniformBits(m, value));
    return isSplat && !inst.name ? inst.operand(0) : Id{};
  };
  using enum Op;
  static constexpr Op kWidenScalars[] = {FAdd, FSub, FMul,       FDiv,      IAdd,       ISub, IMul,      UDiv,
                                         SDiv, UMod, BitwiseAnd, BitwiseOr, BitwiseXor, FMin, FMax,      FClamp,
                                         NMin, NMax, NClamp,     FMix,      Pow,        Step, SmoothStep};
  if (!m.mayHaveAny({Splat, ConstantComposite})) return;
  forEachInFunctions(m, kWidenScalars, [&](Id id) {
    std::span<Id> operands = m[id].operands();
    // Something must still say how wide the result is.
    if (std::all_of(operands.begin(), operands.end(), [&](Id operand) { return bool(scalarIn(operand)); }))
      operands = operands.subspan(1);
    for (Id& operand : operands) {
      if (Id scalar = scalarIn(operand)) operand = scalar;
    }
  });
}

}  // namespace sheen::hlsl
