// Atomics, barriers and subgroup operations.
#include <fmt/core.h>

#include "emit/glsl/images.h"
#include "emit/glsl/operations.h"
#include "emit/lower/barriers.h"
#include "ir/analysis/cfg.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/opt/passes.h"

namespace sheen::glsl {
namespace {

std::string_view atomicName(Op op) {
  switch (op) {
    case Op::AtomicLoad: return "Load";
    case Op::AtomicStore: return "Store";
    case Op::AtomicExchange: return "Exchange";
    case Op::AtomicCompareExchange: return "CompSwap";
    case Op::AtomicSMin:
    case Op::AtomicUMin:
    case Op::AtomicFMinEXT: return "Min";
    case Op::AtomicSMax:
    case Op::AtomicUMax:
    case Op::AtomicFMaxEXT: return "Max";
    case Op::AtomicAnd: return "And";
    case Op::AtomicOr: return "Or";
    case Op::AtomicXor: return "Xor";
    default: return "Add";
  }
}

void addAtomicTarget(Builder& b, Id pointer, Dialect dialect, std::vector<Id>& arguments) {
  Module& m = b.m;
  const Inst& texel = m[pointer];
  if (texel.op != Op::ImageTexelPointer) return arguments.push_back(pointer);
  auto asSigned = [&](Id value) { return b.convert(withScalar(m, m.typeOf(value), intType(m)), value); };
  ImageType image = imageType(m, storedType(m, texel.operand(0)));
  arguments = {texel.operand(0), asSigned(b.slice(texel.operand(1), 0, coordinateCount(image)))};
  if (isWidened(image, dialect)) arguments[1] = withSecondAxis(b, arguments[1], 0);
  if (image.multisampled) arguments.push_back(asSigned(texel.operand(2)));
}

struct SubgroupFunction {
  Op op;
  std::string_view name;
  const Feature* feature;
};

constexpr const Feature* kBasic = &feature::kSubgroupBasic;
constexpr const Feature* kVote = &feature::kSubgroupVote;
constexpr const Feature* kBallot = &feature::kSubgroupBallot;
constexpr const Feature* kShuffle = &feature::kSubgroupShuffle;
constexpr const Feature* kRelative = &feature::kSubgroupRelative;
constexpr const Feature* kArithmetic = &feature::kSubgroupArithmetic;
constexpr const Feature* kQuad = &feature::kSubgroupQuad;

using enum Op;

// clang-format off
constexpr SubgroupFunction kSubgroupFunctions[] = {
    {GroupNonUniformElect, "Elect", kBasic},
    {GroupNonUniformAll, "All", kVote}, {GroupNonUniformAny, "Any", kVote}, {GroupNonUniformAllEqual, "AllEqual", kVote},
    {GroupNonUniformBroadcast, "Broadcast", kBallot}, {GroupNonUniformBroadcastFirst, "BroadcastFirst", kBallot},
    {GroupNonUniformBallot, "Ballot", kBallot}, {GroupNonUniformInverseBallot, "InverseBallot", kBallot},
    {GroupNonUniformBallotBitExtract, "BallotBitExtract", kBallot}, {GroupNonUniformBallotBitCount, "BitCount", kBallot},
    {GroupNonUniformBallotFindLSB, "BallotFindLSB", kBallot}, {GroupNonUniformBallotFindMSB, "BallotFindMSB", kBallot},
    {GroupNonUniformShuffle, "Shuffle", kShuffle}, {GroupNonUniformShuffleXor, "ShuffleXor", kShuffle},
    {GroupNonUniformShuffleUp, "ShuffleUp", kRelative}, {GroupNonUniformShuffleDown, "ShuffleDown", kRelative},
    {GroupNonUniformIAdd, "Add", kArithmetic}, {GroupNonUniformFAdd, "Add", kArithmetic},
    {GroupNonUniformIMul, "Mul", kArithmetic}, {GroupNonUniformFMul, "Mul", kArithmetic},
    {GroupNonUniformSMin, "Min", kArithmetic}, {GroupNonUniformUMin, "Min", kArithmetic}, {GroupNonUniformFMin, "Min", kArithmetic},
    {GroupNonUniformSMax, "Max", kArithmetic}, {GroupNonUniformUMax, "Max", kArithmetic}, {GroupNonUniformFMax, "Max", kArithmetic},
    {GroupNonUniformBitwiseAnd, "And", kArithmetic}, {GroupNonUniformLogicalAnd, "And", kArithmetic},
    {GroupNonUniformBitwiseOr, "Or", kArithmetic}, {GroupNonUniformLogicalOr, "Or", kArithmetic},
    {GroupNonUniformBitwiseXor, "Xor", kArithmetic}, {GroupNonUniformLogicalXor, "Xor", kArithmetic},
    {GroupNonUniformQuadBroadcast, "QuadBroadcast", kQuad}, {GroupNonUniformQuadSwap, "QuadSwap", kQuad},
};
// clang-format on

}  // namespace

void exposeTopLevelCalls(Module& m) {
  bool hasPatchBarrier =
      stageOf(m, m.entryPoints[0]) == spv::ExecutionModel::TessellationControl && m.mayHave(ControlBarrier);
  if (!hasPatchBarrier && !m.mayHave(BeginInvocationInterlockEXT)) return;
  inlineCalls(m, [](Id) { return true; });
  cleanUpControlFlow(m);
  Cfg cfg(m);
  cfg.analyse(m.functions.back());
  bool mayHaveReturned = false;
  std::vector<Op> seen;
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    mayHaveReturned |= op == Return;
    bool isInterlock = op == BeginInvocationInterlockEXT || op == EndInvocationInterlockEXT;
    if (!isInterlock && (!hasPatchBarrier || op != ControlBarrier)) return;
    if (mayHaveReturned || cfg.around(id).enclosing || contains(seen, op)) {
      failAt(m, id, "{} inside control flow cannot be written in GLSL",
             isInterlock ? "a fragment interlock" : "a tessellation barrier");
    }
    if (isInterlock) seen.push_back(op);
  });
}

Id lowerAtomic(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id type = storedType(m, inst.operand(0));
  Signedness sign = traits(inst.op).signedness;
  if (sign != Signedness::Either && isSigned(m, type) != (sign == Signedness::Signed)) {
    failAt(m, id, "Op{} on an integer of the other signedness cannot be written in GLSL", spv::nameOf(inst.op));
  }
  if (isInteger(m, type) && bitWidth(m, type) == 64) prelude.require(feature::kAtomicInt64, id);
  bool onImage = m[inst.operand(0)].op == ImageTexelPointer;
  bool isVulkan = prelude.dialect.isVulkan();
  bool isCoreInEs = onImage && inst.op == AtomicExchange && prelude.dialect.isEs();
  if (isFloat(m, type) && !isCoreInEs) prelude.require(feature::kAtomicFloat, id);
  if (isFloat(m, type) && bitWidth(m, type) == 64 && !isVulkan) prelude.require(feature::kAtomicFloat2, id);
  if (inst.op == AtomicFMinEXT || inst.op == AtomicFMaxEXT || bitWidth(m, type) == 16)
    prelude.require(feature::kAtomicFloat2, id);
  // OpenGL has no atomic load or store.
  if (inst.op == AtomicLoad && !isVulkan)
    return b.emit(isFloat(m, type) ? AtomicFAddEXT : AtomicIAdd, type,
                  {inst.operand(0), inst.operand(1), inst.operand(2), zeroConstant(m, type)});
  if (inst.op == AtomicStore && !isVulkan) {
    b.emit(AtomicExchange, type, inst.operands());
    return erased(m, id);
  }

  std::vector<Id> arguments;
  addAtomicTarget(b, inst.operand(0), prelude.dialect, arguments);
  if (inst.op == AtomicIIncrement || inst.op == AtomicIDecrement) {
    arguments.push_back(numberConstant(m, type, inst.op == AtomicIIncrement ? 1 : -1));
  } else if (inst.op == AtomicISub) {
    arguments.push_back(b.apply(SNegate, {inst.operand(3)}));
  } else if (inst.op == AtomicCompareExchange) {
    arguments.insert(arguments.end(), {inst.operand(5), inst.operand(4)});
  } else if (inst.op != AtomicLoad) {
    arguments.push_back(inst.operand(3));
  }
  std::string_view scope;
  if (inst.op == AtomicLoad || inst.op == AtomicStore) {
    prelude.require(feature::kScopedAtomics, id);
    scope = ", gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed";
  }
  return b.intrinsic(fmt::format("{}{}($*{})", onImage ? "imageAtomic" : "atomic", atomicName(inst.op), scope),
                     inst.type, arguments, inst.op);
}

Id lowerBarrier(Builder& b, Id id, Prelude& prelude) {
  Barrier barrier = decodeBarrier(b.m, id);
  auto call = [&](std::string_view prefix, std::string_view kind) {
    b.intrinsic(fmt::format("{}{}()", prefix, kind), {}, {}, ControlBarrier);
  };
  bool isSubgroupWide = barrier.memory == spv::Scope::Subgroup;
  if (isSubgroupWide || barrier.execution == spv::Scope::Subgroup) prelude.require(*kBasic, id);
  // Only stages with workgroups have shared memory, or functions that name it.
  if (workgroupSize(b.m, b.m.entryPoints[0]).empty()) {
    barrier.shared = barrier.buffers && barrier.images;
    if (barrier.memory == spv::Scope::Workgroup) barrier.memory = spv::Scope::Device;
  }
  if (barrier.buffers || barrier.images) prelude.require(feature::kBarriers, id);
  std::string_view fence = isSubgroupWide ? "subgroupMemoryBarrier" : "memoryBarrier";
  // barrier() orders shared memory by itself, and subgroupBarrier() everything within the subgroup.
  bool isImplied = barrier.execution == spv::Scope::Subgroup && isSubgroupWide;
  if (barrier.buffers && barrier.images && barrier.shared && !isImplied) {
    call(barrier.memory == spv::Scope::Workgroup ? "groupMemoryBarrier" : fence, "");
  } else if (!isImplied) {
    if (barrier.buffers) call(fence, "Buffer");
    if (barrier.images) call(fence, "Image");
    if (barrier.shared && barrier.execution != spv::Scope::Workgroup) call(fence, "Shared");
  }
  if (barrier.execution != spv::Scope::Invocation)
    call(barrier.execution == spv::Scope::Subgroup ? "subgroupBarrier" : "barrier", "");
  return erased(b.m, id);
}

Id lowerSubgroupOperation(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (inst.op < GroupNonUniformElect || inst.op > GroupNonUniformQuadSwap) return {};
  const SubgroupFunction& function = *std::find_if(std::begin(kSubgroupFunctions), std::end(kSubgroupFunctions),
                                                   [&](auto& f) { return f.op == inst.op; });
  std::vector<Id> arguments = Ids(inst.operands().subspan(1)).copy();
  std::string_view scan;
  std::string_view direction;
  if (inst.literalCount() > 0) {
    constexpr std::string_view kScans[] = {"", "Inclusive", "Exclusive", "Clustered"};
    if (inst.literal(0) >= std::size(kScans))
      failAt(m, id, "a partitioned subgroup operation cannot be written in GLSL");
    scan = kScans[inst.literal(0)];
  }
  prelude.require(scan == "Clustered" ? feature::kSubgroupClustered : *function.feature, id);
  if (inst.op == GroupNonUniformQuadSwap) {
    direction = std::array{"Horizontal", "Vertical", "Diagonal"}[uniformBits(m, popBack(arguments)).value_or(0) % 3];
  }
  if (arguments.size() > 1) arguments[1] = b.convert(uintType(m), arguments[1]);
  if (!arguments.empty() && !isBool(m, m.typeOf(arguments[0])) && bitWidth(m, m.typeOf(arguments[0])) != 32) {
    Id type = m.typeOf(arguments[0]);
    constexpr const Feature* kIntegers[] = {&feature::kSubgroupInt8, &feature::kSubgroupInt16,
                                            &feature::kSubgroupInt64};
    if (isInteger(m, type)) prelude.require(*kIntegers[std::min(2U, bitWidth(m, type) / 16)], id);
    if (isFloat(m, type) && bitWidth(m, type) == 16) prelude.require(feature::kSubgroupFloat16, id);
  }
  std::string_view family = inst.op == GroupNonUniformBallotBitCount ? "subgroupBallot" : "subgroup";
  return b.intrinsic(fmt::format("{}{}{}{}($*)", family, scan, function.name, direction), inst.type, arguments,
                     inst.op);
}

}  // namespace sheen::glsl
