#include <cmath>

#include "emit/lower/expansions.h"
#include "emit/msl/operations.h"

namespace sheen::msl {
namespace {

using enum Op;
using spv::GroupOperation;

// Each older form lacks the scope.
constexpr std::pair<Op, Op> kOlderForms[] = {
    {SubgroupAllKHR, GroupNonUniformAll},
    {SubgroupAnyKHR, GroupNonUniformAny},
    {SubgroupAllEqualKHR, GroupNonUniformAllEqual},
    {SubgroupBallotKHR, GroupNonUniformBallot},
    {SubgroupFirstInvocationKHR, GroupNonUniformBroadcastFirst},
    {SubgroupReadInvocationKHR, GroupNonUniformShuffle},
};

// clang-format off
constexpr NamedOp kExchanges[] = {
    {GroupNonUniformAll, "simd_all"}, {GroupNonUniformAny, "simd_any"},
    {GroupNonUniformBroadcast, "simd_broadcast"}, {GroupNonUniformBroadcastFirst, "simd_broadcast_first"},
    {GroupNonUniformShuffle, "simd_shuffle"}, {GroupNonUniformShuffleXor, "simd_shuffle_xor"},
    {GroupNonUniformShuffleUp, "simd_shuffle_up"}, {GroupNonUniformShuffleDown, "simd_shuffle_down"},
    {GroupNonUniformQuadBroadcast, "quad_broadcast"}, {GroupNonUniformQuadSwap, "quad_shuffle_xor"},
};

constexpr NamedOp kReductions[] = {
    {GroupNonUniformIAdd, "sum"}, {GroupNonUniformFAdd, "sum"},
    {GroupNonUniformIMul, "product"}, {GroupNonUniformFMul, "product"},
    {GroupNonUniformSMin, "min"}, {GroupNonUniformUMin, "min"}, {GroupNonUniformFMin, "min"},
    {GroupNonUniformSMax, "max"}, {GroupNonUniformUMax, "max"}, {GroupNonUniformFMax, "max"},
    {GroupNonUniformBitwiseAnd, "and"}, {GroupNonUniformLogicalAnd, "and"},
    {GroupNonUniformBitwiseOr, "or"}, {GroupNonUniformLogicalOr, "or"},
    {GroupNonUniformBitwiseXor, "xor"}, {GroupNonUniformLogicalXor, "xor"},
};
// clang-format on

// Only an active lane can be read, so these are taken in turn.
constexpr std::string_view kCombineLanes = R"(template <typename T>
T sheen_lanes_{}(T value, T result, uint first, uint end) {{
    for (ulong lanes = simd_vote::vote_t(simd_ballot(true)); lanes != 0; lanes &= lanes - 1) {{
        uint lane = uint(ctz(lanes));
        T other = simd_shuffle(value, ushort(lane));
        if (lane >= first && lane < end) result = {};
    }}
    return result;
}}
)";

// SIMD-group functions take neither bool nor 64 bits.
Id acrossLanes(Builder& b, Id id, std::string_view function, Id value, Id lane = {}) {
  Module& m = b.m;
  Id type = m.typeOf(value);
  if (bitWidth(m, type) == 64) {
    return b.generate(type, [&](uint32_t i) {
      Id words = b.bitcast(vectorType(m, uintType(m), 2), b.extract(value, i));
      return b.bitcast(scalarOf(m, type), acrossLanes(b, id, function, words, lane));
    });
  }
  Id sent = isBool(m, type) ? withScalar(m, type, uintType(m)) : type;
  Signedness sign = traits(m[id].op).signedness;
  if (sign != Signedness::Either) sent = withSignedness(m, type, sign == Signedness::Signed);
  std::vector<Id> operands{b.convert(sent, value)};
  if (lane) operands.push_back(b.convert(integerType(m, 16, false), lane));
  return b.convert(type, b.intrinsic(fmt::format("{}($*)", function), sent, operands, m[id].op));
}

Id identityOf(Module& m, std::string_view operation, Id type) {
  bool isMin = operation == "min";
  if (!isMin && operation != "max")
    return operation == "and" ? constantFromBits(m, type, ~uint64_t{0})
                              : numberConstant(m, type, operation == "product" ? 1 : 0);
  if (isFloat(m, type)) return numberConstant(m, type, isMin ? INFINITY : -INFINITY);
  uint64_t lowest = isSigned(m, type) ? uint64_t{1} << (bitWidth(m, type) - 1) : 0;
  return constantFromBits(m, type, isMin ? ~lowest : lowest);
}

// The scans and clusters that Metal has no function for.
Id combineLanes(Builder& b, Id id, Id lane, Prelude& prelude) {
  constexpr std::pair<std::string_view, std::string_view> kSteps[] = {
      {"sum", "result + other"},     {"product", "result * other"}, {"min", "min(result, other)"},
      {"max", "max(result, other)"}, {"and", "result & other"},     {"or", "result | other"},
      {"xor", "result ^ other"}};
  Module& m = b.m;
  const Inst& inst = m[id];
  std::string_view name = nameIn(kReductions, m, id);
  auto step = std::ranges::find_if(kSteps, [&](auto row) { return row.first == name; })->second;
  prelude.helpers.require(fmt::format(kCombineLanes, name, step));

  Id first = uintConstant(m, 0);
  Id end =
      b.apply(IAdd, {lane, uintConstant(m, GroupOperation(inst.literal(0)) == GroupOperation::InclusiveScan ? 1 : 0)});
  if (GroupOperation(inst.literal(0)) == GroupOperation::ClusteredReduce) {
    Id size = b.convert(uintType(m), inst.operand(2));
    first = b.apply(ISub, {lane, b.apply(UMod, {lane, size})});
    end = b.apply(IAdd, {first, size});
  }
  Id type = isFloat(m, inst.type)  ? inst.type
            : isBool(m, inst.type) ? withScalar(m, inst.type, uintType(m))
                                   : withSignedness(m, inst.type, traits(inst.op).signedness == Signedness::Signed);
  Id operands[] = {b.convert(type, inst.operand(1)), identityOf(m, name, type), first, end};
  return b.convert(inst.type, b.intrinsic(fmt::format("sheen_lanes_{}<$T>($*)", name), type, operands, inst.op));
}

Id lowerReduction(Builder& b, Id id, Stage& stage, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (bitWidth(m, inst.type) == 64) failAt(m, id, "subgroup arithmetic on 64 bits cannot be written in MSL");
  std::string_view name = nameIn(kReductions, m, id);
  auto reduce = [&](std::string_view prefix) {
    return acrossLanes(b, id, fmt::format("{}{}", prefix, name), inst.operand(1));
  };
  bool hasScans = name == "sum" || name == "product";
  switch (GroupOperation(inst.literal(0))) {
    case GroupOperation::Reduce: return reduce("simd_");
    case GroupOperation::ClusteredReduce:
      if (isNumber(m, inst.operand(2), 1)) return inst.operand(1);
      if (isNumber(m, inst.operand(2), 4)) return reduce("quad_");
      break;
    case GroupOperation::InclusiveScan:
      if (hasScans) return reduce("simd_prefix_inclusive_");
      break;
    case GroupOperation::ExclusiveScan:
      if (hasScans) return reduce("simd_prefix_exclusive_");
      break;
    default: failAt(m, id, "a partitioned subgroup operation cannot be written in MSL");
  }
  return combineLanes(b, id, stage.builtIn(b, spv::BuiltIn::SubgroupLocalInvocationId), prelude);
}

}  // namespace

bool isSubgroupOperation(Op op) {
  return (op >= GroupNonUniformElect && op <= GroupNonUniformQuadSwap) ||
         std::ranges::any_of(kOlderForms, [&](auto forms) { return forms.first == op; });
}

Id lowerSubgroupOperation(Builder& b, Id id, Stage& stage, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  prelude.require({21, 23}, "a subgroup operation");
  for (auto [older, newer] : kOlderForms) {
    if (inst.op != older) continue;
    std::vector<Id> operands = inst.operands().copy();
    operands.insert(operands.begin(), uintConstant(m, uint32_t(spv::Scope::Subgroup)));
    return b.emit(newer, inst.type, operands);
  }
  if (inst.op == GroupNonUniformElect) return b.intrinsic("simd_is_first()", inst.type, {}, inst.op);
  Id value = inst.operand(1);
  switch (inst.op) {
    case GroupNonUniformAll:
    case GroupNonUniformAny:
      return b.intrinsic(fmt::format("{}($0)", nameIn(kExchanges, m, id)), inst.type, {value}, inst.op);
    case GroupNonUniformAllEqual: {
      Op equal = isBool(m, m.typeOf(value)) ? LogicalEqual : isFloat(m, m.typeOf(value)) ? FOrdEqual : IEqual;
      Id same = b.compare(equal, value, acrossLanes(b, id, "simd_broadcast_first", value));
      return b.intrinsic(isVector(m, m.typeOf(same)) ? "simd_all(all($0))" : "simd_all($0)", inst.type, {same},
                         inst.op);
    }
    case GroupNonUniformBallot:
      return b.intrinsic("uint4(as_type<uint2>(ulong(simd_vote::vote_t(simd_ballot($0)))), 0u, 0u)", inst.type, {value},
                         inst.op);
    case GroupNonUniformInverseBallot:
    case GroupNonUniformBallotBitExtract:
    case GroupNonUniformBallotBitCount:
    case GroupNonUniformBallotFindLSB:
    case GroupNonUniformBallotFindMSB: {
      Id lane = stage.builtIn(b, spv::BuiltIn::SubgroupLocalInvocationId);
      return expandBallotQuery(b, id, lane, stage.builtIn(b, spv::BuiltIn::SubgroupSize));
    }
    default: break;
  }
  if (inst.literalCount() > 0) return lowerReduction(b, id, stage, prelude);
  Id lane = inst.operandCount() > 2 ? inst.operand(2) : Id{};
  if (inst.op == GroupNonUniformQuadSwap) lane = b.apply(IAdd, {lane, numberConstant(m, m.typeOf(lane), 1)});
  return acrossLanes(b, id, nameIn(kExchanges, m, id), value, lane);
}

}  // namespace sheen::msl
