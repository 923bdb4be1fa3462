// Atomics and barriers.
#include "emit/lower/barriers.h"
#include "emit/lower/pointers.h"
#include "emit/lower/stage_io.h"
#include "emit/msl/buffers.h"
#include "emit/msl/images.h"
#include "emit/msl/operations.h"
#include "emit/msl/syntax.h"
#include "ir/analysis/memory.h"
#include "ir/edit/rewrite.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

using enum Op;
using spv::Scope;

// clang-format off
constexpr NamedOp kAtomics[] = {
    {AtomicLoad, "load"}, {AtomicStore, "store"}, {AtomicExchange, "exchange"},
    {AtomicIAdd, "fetch_add"}, {AtomicIIncrement, "fetch_add"}, {AtomicFAddEXT, "fetch_add"},
    {AtomicISub, "fetch_sub"}, {AtomicIDecrement, "fetch_sub"},
    {AtomicSMin, "fetch_min"}, {AtomicUMin, "fetch_min"}, {AtomicSMax, "fetch_max"}, {AtomicUMax, "fetch_max"},
    {AtomicAnd, "fetch_and"}, {AtomicOr, "fetch_or"}, {AtomicXor, "fetch_xor"},
    {AtomicCompareExchange, "compare_exchange"},
};

// clang-format on

// Metal's compare-exchange is weak: it may fail although the values were equal.
constexpr std::string_view kCompareExchange = R"(template <typename Pointer, typename T>
T sheen_compare_exchange(Pointer object, T value, T comparand) {
    T seen = comparand;
    while (!atomic_compare_exchange_weak_explicit(object, &seen, value, memory_order_relaxed, memory_order_relaxed) &&
           seen == comparand) {}
    return seen;
}
)";

constexpr std::string_view kTexelCompareExchange = R"(template <typename Texture, typename T, typename... Texel>
T sheen_compare_exchange_texel(Texture image, T value, T comparand, Texel... texel) {
    vec<T, 4> seen = comparand;
    while (!image.atomic_compare_exchange_weak(texel..., &seen, value) && seen.x == comparand) {}
    return seen.x;
}
)";

// What is stored or combined, then any comparand.
std::vector<Id> atomicValues(Builder& b, const Inst& inst, Id type) {
  if (inst.op == AtomicIIncrement || inst.op == AtomicIDecrement) return {numberConstant(b.m, type, 1)};
  std::vector<Id> values = Ids(inst.operands().subspan(inst.op == AtomicCompareExchange ? 4 : 3)).copy();
  for (Id& value : values) value = b.bitcast(type, value);
  return values;
}

Id texelAtomic(Builder& b, Id id, Id type, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  const Inst& pointer = m[inst.operand(0)];
  ImageType image = imageType(m, storedType(m, pointer.operand(0)));
  if (isFloat(m, type) || image.dim == spv::Dim::Cube || type != storedType(m, inst.operand(0)))
    failAt(m, id, "an atomic on a cube image, on float texels or of the other signedness cannot be written in MSL");
  prelude.require(31, "an atomic operation on an image");
  std::vector<Id> operands = texelArguments(b, image, pointer.operand(1));
  std::vector<Id> values = atomicValues(b, inst, type);
  if (inst.op == AtomicCompareExchange) {
    prelude.helpers.require(std::string(kTexelCompareExchange));
    operands.insert(operands.begin(), {pointer.operand(0), values[0], values[1]});
    return b.intrinsic("sheen_compare_exchange_texel($*)", type, operands, inst.op);
  }
  for (Id value : values) operands.push_back(b.splat(value, 4));
  operands.insert(operands.begin(), pointer.operand(0));
  std::string spelling = fmt::format("$0.atomic_{}($1", nameIn(kAtomics, m, id));
  for (size_t i = 2; i < operands.size(); ++i) spelling += fmt::format(", ${}", i);
  return b.intrinsic(spelling + (inst.type ? ").x" : ")"), inst.type ? type : Id{}, operands, inst.op);
}

Id memoryAtomic(Builder& b, Id id, Id type, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  spv::StorageClass storage = storageAt(m, inst.operand(0));
  if (storage != spv::StorageClass::StorageBuffer && (isFloat(m, type) || storage != spv::StorageClass::Workgroup))
    failAt(m, id, "this atomic operation on {} memory cannot be written in MSL", spv::nameOf(storage));
  if (isFloat(m, type)) prelude.require(30, "an atomic operation on a float");
  std::vector<Id> operands = atomicValues(b, inst, type);
  operands.insert(operands.begin(), addressable(b, inst.operand(0)));
  std::string object = fmt::format("({} atomic_{}*)&$0", addressSpace(storage), scalarName(m, type));
  if (inst.op == AtomicCompareExchange) {
    prelude.helpers.require(std::string(kCompareExchange));
    return b.intrinsic("sheen_compare_exchange(" + object + ", $1, $2)", type, operands, inst.op);
  }
  return b.intrinsic(fmt::format("atomic_{}_explicit({}, {}memory_order_relaxed)", nameIn(kAtomics, m, id), object,
                                 operands.size() > 1 ? "$1, " : ""),
                     inst.type ? type : Id{}, operands, inst.op);
}

Id withoutBooleans(Module& m, Id type, IdMap<Id>& known) {
  if (isBool(m, type)) return withScalar(m, type, integerType(m, 16, false));
  if (isArray(m, type)) return withElement(m, type, withoutBooleans(m, partType(m, type), known));
  if (!isStruct(m, type) || known.get(type)) return known.get(type) ? known.get(type) : type;
  std::vector<Id> parts = members(m, type).copy();
  for (Id& member : parts) {
    Id stored = withoutBooleans(m, m.typeOf(member), known);
    member = newMember(m, stored, m.nameOf(member));
  }
  bool isSame = std::ranges::equal(parts, members(m, type), [&](Id a, Id b) { return m.typeOf(a) == m.typeOf(b); });
  return known[type] = isSame ? type : newStruct(m, parts, fmt::format("Shared{}", m.nameOf(type)));
}

// Takes in the MemoryBarriers that `step` leads to from a ControlBarrier.
template <class Step>
void absorbFences(Module& m, Id barrier, Step step) {
  for (Id fence = step(barrier); m[fence].op == MemoryBarrier; fence = step(barrier)) {
    std::optional<uint64_t> own = uniformBits(m, m[barrier].operand(2));
    std::optional<uint64_t> added = uniformBits(m, m[fence].operand(1));
    if (!own || !added) return;
    m[barrier].operands()[2] = uintConstant(m, uint32_t(*own | *added));
    m.unlink(fence);
  }
}

}  // namespace

Id lowerAtomic(Builder& b, Id id, Prelude& prelude) {
  Module& m = b.m;
  const Inst& inst = m[id];
  Id type = storedType(m, inst.operand(0));
  if (bitWidth(m, type) != 32) failAt(m, id, "a {}-bit atomic cannot be written in MSL", bitWidth(m, type));
  Signedness sign = traits(inst.op).signedness;
  if (sign != Signedness::Either) type = withSignedness(m, type, sign == Signedness::Signed);
  Id old = m[inst.operand(0)].op == ImageTexelPointer ? texelAtomic(b, id, type, prelude)
                                                      : memoryAtomic(b, id, type, prelude);
  return inst.type ? b.bitcast(inst.type, old) : erased(m, id);
}

void mergeBarriers(Module& m) {
  if (!m.mayHave(MemoryBarrier)) return;
  std::vector<Id> barriers;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == ControlBarrier && decodeBarrier(m, id).execution == Scope::Workgroup) barriers.push_back(id);
  });
  for (Id barrier : barriers) {
    absorbFences(m, barrier, [&](Id id) { return m.previous(id); });
    absorbFences(m, barrier, [&](Id id) { return m[id].next; });
  }
}

void storeWorkgroupInitialisers(Module& m) {
  Id barrier;
  for (Id global : m.globals) {
    if (m[global].op != Variable || m[global].operandCount() == 0 ||
        storageAt(m, global) != spv::StorageClass::Workgroup)
      continue;
    Id scope = uintConstant(m, uint32_t(Scope::Workgroup));
    if (!barrier)
      barrier =
          atEntry(m).emit(ControlBarrier, {}, {scope, scope, uintConstant(m, spv::MemorySemantics::WorkgroupMemory)});
    Builder(m).before(barrier).store(global, m[global].operand(0));
    m.setOperands(global, {});
  }
}

void storeSharedBooleansAsNumbers(Module& m) {
  IdMap<Id> known;
  IdMap<bool> isRetyped;
  bool hasAny = false;
  for (Id global : m.globals) {
    if (m[global].op != Variable || storageAt(m, global) != spv::StorageClass::Workgroup) continue;
    Id type = pointerType(m, spv::StorageClass::Workgroup, withoutBooleans(m, storedType(m, global), known));
    hasAny |= isRetyped[global] = std::exchange(m[global].type, type) != type;
  }
  if (!hasAny) return;
  rewriteModule(m, [&](Builder& b, Id id) {
    bool isAccess = m[id].op == AccessChain || m[id].op == Load || m[id].op == Store;
    return isAccess && isRetyped.get(rootOf(m, m[id].operand(0))) ? followRetypedVariable(b, id) : Id{};
  });
}

Id lowerBarrier(Builder& b, Id id, Prelude& prelude) {
  Barrier barrier = decodeBarrier(b.m, id);
  bool hasWorkgroups = !workgroupSize(b.m, b.m.entryPoints[0]).empty();
  bool writesPayload = stageOf(b.m, b.m.entryPoints[0]) == spv::ExecutionModel::TaskEXT;
  std::string flags;
  for (auto [isSet, name] : {std::pair(barrier.buffers, "device"),
                             {barrier.shared && hasWorkgroups, "threadgroup"},
                             {barrier.shared && writesPayload, "object_data"},
                             {barrier.images, "texture"}}) {
    if (isSet) flags += fmt::format("{}mem_flags::mem_{}", flags.empty() ? "" : " | ", name);
  }
  if (barrier.execution != Scope::Invocation) {
    if (!hasWorkgroups) prelude.require(22, "a subgroup barrier outside a compute shader");
    b.intrinsic(fmt::format("{}_barrier({})", barrier.execution == Scope::Subgroup ? "simdgroup" : "threadgroup",
                            flags.empty() ? "mem_flags::mem_none" : flags),
                {}, {}, ControlBarrier);
  } else if (!flags.empty() && barrier.memory != Scope::Invocation) {
    // A full barrier in its place could hang where control flow differs between invocations.
    prelude.require(32, "a memory barrier without an execution barrier");
    bool isLocal = barrier.memory == Scope::Workgroup || (!barrier.buffers && !barrier.images);
    std::string_view scope = barrier.memory == Scope::Subgroup ? "simdgroup" : isLocal ? "threadgroup" : "device";
    b.intrinsic(fmt::format("atomic_thread_fence({}, memory_order_seq_cst, thread_scope_{})", flags, scope), {}, {},
                ControlBarrier);
  }
  return erased(b.m, id);
}

}  // namespace sheen::msl
