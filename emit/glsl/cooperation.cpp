// Atomics, barriers and subgroup operations.
#include <fmt/core.h>

#include "emit/glsl/operations.h"
#include "emit/lower/barriers.h"
#include "ir/analysis/cfg.h"
#include "ir/edit/rewrite.h"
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

void addAtomicTarget(Builder& b, Id pointer, std::vector<Id>& arguments) {
  Module& m = b.m;
  const Inst& texel = m[pointer];
  if (texel.op != Op::ImageTexelPointer) return arguments.push_back(pointer);
  auto asSigned = [&](Id value) { return b.convert(withScalar(m, m.typeOf(value), intType(m)), value); };
  ImageType image = imageType(m, storedType(m, texel.operand(0)));
  arguments = {texel.operand(0), asSigned(b.slice(texel.operand(1), 0, coordinateCount(image)))};
  if (image.multisampled) arguments.push_back(asSigned(texel.operand(2)));
}

struct SubgroupFunction {
  Op op;
  std::string_view name;
  std::string_view extension;
};

constexpr std::string_view kBasic = "GL_KHR_shader_subgroup_basic";
constexpr std::string_view kVote = "GL_KHR_shader_subgroup_vote";
constexpr std::string_view kBallot = "GL_KHR_shader_subgroup_ballot";
constexpr std::string_view kShuffle = "GL_KHR_shader_subgroup_shuffle";
constexpr std::string_view kRelative = "GL_KHR_shader_subgroup_shuffle_relative";
constexpr std::string_view kArithmetic = "GL_KHR_shader_subgroup_arithmetic";
constexpr std::string_view kQuad = "GL_KHR_shader_subgroup_quad";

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

void exposeInterlock(Module& m) {
  if (!m.mayHave(BeginInvocationInterlockEXT)) return;
  inlineCalls(m, [](Id) { return true; });
  cleanUpControlFlow(m);
  Cfg cfg(m);
  cfg.analyse(m.functions.back());
  bool mayHaveReturned = false;
  std::vector<Op> seen;
  forEachInstruction(m, [&](Id id) {
    Op op = m[id].op;
    mayHaveReturned |= op == Return;
    if (op != BeginInvocationInterlockEXT && op != EndInvocationInterlockEXT) return;
    if (mayHaveReturned || cfg.around(id).enclosing || contains(seen, op)) {
      failAt(m, id, "a fragment interlock inside control flow cannot be written in GLSL");
    }
    seen.push_back(op);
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
  if (isInteger(m, type) && bitWidth(m, type) == 64) prelude.enable("GL_EXT_shader_atomic_int64");
  if (isFloat(m, type)) prelude.enable("GL_EXT_shader_atomic_float");
  if (inst.op == AtomicFMinEXT || inst.op == AtomicFMaxEXT || bitWidth(m, type) == 16)
    prelude.enable("GL_EXT_shader_atomic_float2");

  std::vector<Id> arguments;
  addAtomicTarget(b, inst.operand(0), arguments);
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
    prelude.enable("GL_KHR_memory_scope_semantics");
    scope = ", gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed";
  }
  bool onImage = m[inst.operand(0)].op == ImageTexelPointer;
  return b.intrinsic(fmt::format("{}{}($*{})", onImage ? "imageAtomic" : "atomic", atomicName(inst.op), scope),
                     inst.type, arguments, inst.op);
}

Id lowerBarrier(Builder& b, Id id, Prelude& prelude) {
  Barrier barrier = decodeBarrier(b.m, id);
  auto call = [&](std::string_view prefix, std::string_view kind) {
    b.intrinsic(fmt::format("{}{}()", prefix, kind), {}, {}, ControlBarrier);
  };
  bool isSubgroupWide = barrier.memory == spv::Scope::Subgroup;
  if (isSubgroupWide || barrier.execution == spv::Scope::Subgroup) prelude.enable(kBasic);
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
  prelude.enable(scan == "Clustered" ? "GL_KHR_shader_subgroup_clustered" : function.extension);
  if (inst.op == GroupNonUniformQuadSwap) {
    direction = std::array{"Horizontal", "Vertical", "Diagonal"}[uniformBits(m, popBack(arguments)).value_or(0) % 3];
  }
  if (arguments.size() > 1) arguments[1] = b.convert(uintType(m), arguments[1]);
  if (!arguments.empty() && !isBool(m, m.typeOf(arguments[0])) && bitWidth(m, m.typeOf(arguments[0])) != 32) {
    Id type = m.typeOf(arguments[0]);
    constexpr std::string_view kIntegers[] = {"GL_EXT_shader_subgroup_extended_types_int8",
                                              "GL_EXT_shader_subgroup_extended_types_int16",
                                              "GL_EXT_shader_subgroup_extended_types_int64"};
    if (isInteger(m, type)) prelude.enable(kIntegers[std::min(2U, bitWidth(m, type) / 16)]);
    if (isFloat(m, type) && bitWidth(m, type) == 16) prelude.enable("GL_EXT_shader_subgroup_extended_types_float16");
  }
  std::string_view family = inst.op == GroupNonUniformBallotBitCount ? "subgroupBallot" : "subgroup";
  return b.intrinsic(fmt::format("{}{}{}{}($*)", family, scan, function.name, direction), inst.type, arguments,
                     inst.op);
}

}  // namespace sheen::glsl
