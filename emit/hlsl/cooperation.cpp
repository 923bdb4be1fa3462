// What invocations do together: atomics, barriers and wave operations.
#include "emit/hlsl/operations.h"
#include "emit/hlsl/stages.h"
#include "emit/lower/barriers.h"
#include "emit/lower/expansions.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using spv::GroupOperation;
using spv::Scope;

std::string_view interlockedName(Op op) {
  switch (op) {
    case Op::AtomicStore:
    case Op::AtomicExchange: return "Exchange";
    case Op::AtomicCompareExchange: return "CompareExchange";
    case Op::AtomicSMin:
    case Op::AtomicUMin: return "Min";
    case Op::AtomicSMax:
    case Op::AtomicUMax: return "Max";
    case Op::AtomicAnd: return "And";
    case Op::AtomicOr: return "Or";
    case Op::AtomicXor: return "Xor";
    default: return "Add";
  }
}

// What follows the address in the call, as a `type`.
std::vector<Id> atomicValues(Builder& b, const Inst& atomic, Id type) {
  auto operand = [&](size_t index) { return b.bitcast(type, atomic.operand(index)); };
  switch (atomic.op) {
    case Op::AtomicLoad: return {zeroConstant(b.m, type)};
    case Op::AtomicIIncrement: return {constantFromBits(b.m, type, 1)};
    case Op::AtomicIDecrement: return {constantFromBits(b.m, type, ~uint64_t{0})};
    case Op::AtomicISub: return {b.apply(Op::ISub, {zeroConstant(b.m, type), operand(3)})};
    case Op::AtomicCompareExchange: return {operand(5), operand(4)};
    default: return {operand(3)};
  }
}

struct Reduction {
  Op op;
  std::string_view name;
  Op combine;  // none where HLSL has no scan
};

constexpr Reduction kReductions[] = {
    {Op::GroupNonUniformIAdd, "Sum", Op::IAdd},
    {Op::GroupNonUniformFAdd, "Sum", Op::FAdd},
    {Op::GroupNonUniformIMul, "Product", Op::IMul},
    {Op::GroupNonUniformFMul, "Product", Op::FMul},
    {Op::GroupNonUniformSMin, "Min"},
    {Op::GroupNonUniformUMin, "Min"},
    {Op::GroupNonUniformFMin, "Min"},
    {Op::GroupNonUniformSMax, "Max"},
    {Op::GroupNonUniformUMax, "Max"},
    {Op::GroupNonUniformFMax, "Max"},
    {Op::GroupNonUniformBitwiseAnd, "BitAnd", Op::BitwiseAnd},
    {Op::GroupNonUniformBitwiseOr, "BitOr", Op::BitwiseOr},
    {Op::GroupNonUniformBitwiseXor, "BitXor", Op::BitwiseXor},
    {Op::GroupNonUniformLogicalAnd, "BitAnd", Op::BitwiseAnd},
    {Op::GroupNonUniformLogicalOr, "BitOr", Op::BitwiseOr},
    {Op::GroupNonUniformLogicalXor, "BitXor", Op::BitwiseXor},
};

// HLSL's scans are exclusive, and its bitwise operations take only unsigned integers.
Id lowerReduction(Builder& b, Id id, const Reduction& reduction, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  auto operation = GroupOperation(inst.literal(0));
  bool isScan = operation == GroupOperation::InclusiveScan || operation == GroupOperation::ExclusiveScan;
  if (!isScan && operation != GroupOperation::Reduce) refuse(m, id, "a clustered or partitioned subgroup operation");
  if (isScan && reduction.combine == Op::Nop) refuse(m, id, "a subgroup scan for a minimum or maximum");
  bool isBitwise = reduction.name.starts_with("Bit");
  Id type = isBool(m, inst.type) ? withScalar(m, inst.type, uintType(m))
            : isBitwise          ? withSignedness(m, inst.type, false)
                                 : inst.type;
  Id value = b.convert(type, inst.operand(1));
  if (isScan && isBitwise) needs.needModel(65, id, "a bitwise subgroup scan");
  std::string spelling = !isScan     ? fmt::format("WaveActive{}($0)", reduction.name)
                         : isBitwise ? fmt::format("WaveMultiPrefix{}($0, WaveActiveBallot(true))", reduction.name)
                                     : fmt::format("WavePrefix{}($0)", reduction.name);
  Id result = b.intrinsic(spelling, type, {withOwnType(b, value)}, inst.op);
  if (operation == GroupOperation::InclusiveScan) result = b.apply(reduction.combine, {result, value});
  return b.convert(inst.type, result);
}

}  // namespace

void dropUnusedAtomicResults(Module& m) {
  using enum Op;
  constexpr std::array kWithShortForm = {AtomicIIncrement, AtomicIDecrement, AtomicIAdd, AtomicISub,
                                         AtomicSMin,       AtomicUMin,       AtomicSMax, AtomicUMax,
                                         AtomicAnd,        AtomicOr,         AtomicXor};
  if (!m.mayHaveAny(kWithShortForm)) return;
  IdMap<bool> isUsed = findUsedGlobals(m);
  forEachInstruction(m, [&](Id id) {
    if (contains(kWithShortForm, m[id].op) && !isUsed.get(id)) m[id].type = {};
  });
}

Id lowerAtomic(Builder& b, Id id, Ids place, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  bool isRaw = place.size() == 2;
  Id declared = storedType(m, inst.operand(0));
  uint32_t width = bitWidth(m, declared);
  if (width < 32 || inst.op > Op::AtomicXor || (isFloat(m, declared) && !isRaw))
    refuse(m, id, isFloat(m, declared) ? "a floating-point atomic" : "an atomic of under 32 bits");
  if (width == 64) needs.needModel(66, id, "a 64-bit atomic");

  // A byte address buffer goes by the value's signedness, and anything else by its own.
  Signedness signedness = traits(inst.op).signedness;
  Id type = isRaw ? integerType(m, width, signedness == Signedness::Signed) : storedType(m, place[0]);
  if (signedness != Signedness::Either && isSigned(m, type) != (signedness == Signedness::Signed))
    refuse(m, id, "an atomic minimum or maximum with another signedness than its variable");

  std::vector<Id> operands = place.copy();
  for (Id value : atomicValues(b, inst, type))
    operands.push_back(signedness == Signedness::Signed ? withOwnType(b, value) : value);
  if (inst.type || inst.op == Op::AtomicStore)
    operands.push_back(b.variable(type, inst.name ? inst.name : m.strings.intern("original")));
  std::string_view name = interlockedName(inst.op);
  b.intrinsic(isRaw ? fmt::format("$0.Interlocked{}{}($1, $2{})", name, width == 64 ? "64" : "",
                                  std::array{"", ", $3", ", $3, $4"}[operands.size() - 3])
                    : fmt::format("Interlocked{}($*)", name),
              {}, operands, inst.op);
  return inst.type ? b.bitcast(inst.type, b.load(operands.back())) : erased(m, id);
}

// A wave runs in step, so only a wait for the workgroup needs a sync.
Id lowerBarrier(Builder& b, Id id) {
  Module& m = b.m;
  Barrier barrier = decodeBarrier(m, id);
  bool isCompute = hasWorkgroups(stageOf(m));
  bool syncs = isCompute && barrier.execution != Scope::Invocation && barrier.execution != Scope::Subgroup;
  bool device = barrier.buffers || barrier.images;
  bool shared = isCompute && barrier.shared;
  if (!device && !shared && !syncs) return erased(m, id);
  std::string_view memory = device && shared ? "All" : device ? "Device" : "Group";
  return b.intrinsic(fmt::format("{}MemoryBarrier{}()", memory, syncs ? "WithGroupSync" : ""), {}, {}, m[id].op);
}

Id laneIndex(Builder& b) { return b.intrinsic("WaveGetLaneIndex()", uintType(b.m), {}); }
Id laneCount(Builder& b) { return b.intrinsic("WaveGetLaneCount()", uintType(b.m), {}); }

Id lowerWaveOperation(Builder& b, Id id, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  // The oldest extensions' instructions have no scope operand.
  size_t first = inst.op >= Op::SubgroupBallotKHR && inst.op <= Op::SubgroupReadInvocationKHR ? 0 : 1;
  auto call = [&](std::string_view spelling) {
    if (inst.operandCount() == first) return b.intrinsic(spelling, inst.type, {}, Op::GroupNonUniformAll);
    return b.intrinsic(spelling, inst.type, {withOwnType(b, inst.operand(first))}, Op::GroupNonUniformAll);
  };
  auto argument = [&] { return b.convert(uintType(m), inst.operand(first + 1)); };
  auto readLane = [&](std::string_view spelling, Id lane) {
    return b.intrinsic(spelling, inst.type, {withOwnType(b, inst.operand(first)), lane}, Op::GroupNonUniformShuffle);
  };
  auto shuffle = [&](Op op) { return readLane("WaveReadLaneAt($*)", b.apply(op, {laneIndex(b), argument()})); };
  switch (inst.op) {
    case Op::GroupNonUniformElect: return call("WaveIsFirstLane()");
    case Op::SubgroupAllKHR:
    case Op::GroupNonUniformAll: return call("WaveActiveAllTrue($0)");
    case Op::SubgroupAnyKHR:
    case Op::GroupNonUniformAny: return call("WaveActiveAnyTrue($0)");
    case Op::SubgroupAllEqualKHR:
    case Op::GroupNonUniformAllEqual:
      return call(isVector(m, m.typeOf(inst.operand(first))) ? "all(WaveActiveAllEqual($0))"
                                                             : "WaveActiveAllEqual($0)");
    case Op::SubgroupBallotKHR:
    case Op::GroupNonUniformBallot: return call("WaveActiveBallot($0)");
    case Op::SubgroupFirstInvocationKHR:
    case Op::GroupNonUniformBroadcastFirst: return call("WaveReadLaneFirst($0)");
    case Op::SubgroupReadInvocationKHR:
    case Op::GroupNonUniformBroadcast:
    case Op::GroupNonUniformShuffle: return readLane("WaveReadLaneAt($*)", argument());
    case Op::GroupNonUniformShuffleXor: return shuffle(Op::BitwiseXor);
    case Op::GroupNonUniformShuffleUp: return shuffle(Op::ISub);
    case Op::GroupNonUniformShuffleDown: return shuffle(Op::IAdd);
    case Op::GroupNonUniformQuadBroadcast: return readLane("QuadReadLaneAt($*)", argument());
    case Op::GroupNonUniformQuadSwap: {
      constexpr std::string_view kSwaps[] = {"QuadReadAcrossX($0)", "QuadReadAcrossY($0)",
                                             "QuadReadAcrossDiagonal($0)"};
      uint64_t direction = uniformBits(m, inst.operand(2)).value_or(std::size(kSwaps));
      if (direction >= std::size(kSwaps)) refuse(m, id, "a quad swap in a direction that is not a plain constant");
      return call(kSwaps[direction]);
    }
    case Op::GroupNonUniformInverseBallot:
    case Op::GroupNonUniformBallotBitExtract:
    case Op::GroupNonUniformBallotBitCount:
    case Op::GroupNonUniformBallotFindLSB:
    case Op::GroupNonUniformBallotFindMSB: {
      Id lane = laneIndex(b);
      return expandBallotQuery(b, id, lane, laneCount(b));
    }
    default: break;
  }
  for (const Reduction& reduction : kReductions) {
    if (reduction.op == inst.op) return lowerReduction(b, id, reduction, needs);
  }
  return {};
}

}  // namespace sheen::hlsl
