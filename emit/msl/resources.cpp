#include "emit/msl/resources.h"

#include <bit>

#include "emit/msl/buffers.h"
#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/layout.h"

namespace sheen::msl {
namespace {

constexpr SlotRange kTables[] = {{SlotClass::Buffer, 31}, {SlotClass::Texture, 128}, {SlotClass::Sampler, 16}};

std::optional<SlotClass> classOf(const Module& m, Id variable) {
  if (isBuffer(m, variable)) return SlotClass::Buffer;
  switch (m[innermostElement(m, storedType(m, variable))].op) {
    case Op::TypeImage: return SlotClass::Texture;
    case Op::TypeSampler: return SlotClass::Sampler;
    case Op::TypeAccelerationStructureKHR: return SlotClass::Buffer;
    default: return std::nullopt;
  }
}

// How many slots or ids the resource fills if its elements stand side by side; 0 if they cannot.
uint32_t slotCount(const Module& m, Id variable) {
  const Inst& type = m[storedType(m, variable)];
  if (type.op != Op::TypeArray) return type.op == Op::TypeRuntimeArray ? 0 : 1;
  if (isArray(m, type.operand(0)) || m[type.operand(0)].op == Op::TypeAccelerationStructureKHR) return 0;
  const Inst& length = m[type.operand(1)];
  return length.op == Op::Constant || (length.op == Op::SpecConstant && !isBuffer(m, variable)) ? length.literal(0) : 0;
}

SlotRequest requestFor(const Module& m, Id variable, SlotClass kind) {
  uint32_t count = slotCount(m, variable);
  bool fits = count != 0 && count <= std::ranges::find(kTables, kind, &SlotRange::kind)->end;
  return fits ? SlotRequest{variable, kind, count} : SlotRequest{variable, SlotClass::Buffer, 1, true};
}

Id newArgumentBuffer(Module& m, uint32_t set) {
  Id variable = newGlobal(m, spv::StorageClass::StorageBuffer, newStruct(m, {}, fmt::format("Set{}", set)),
                          m.strings.intern(fmt::format("set{}", set)));
  decorate(m, variable, spv::Decoration::DescriptorSet, set);
  decorate(m, variable, spv::Decoration::Binding, kWholeSet);
  decorate(m, variable, spv::Decoration::NonWritable);
  return variable;
}

void dropLooseUniforms(Module& m) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  removeGlobals(m, [&](Id global) {
    if (m[global].op != Op::Variable || !isResource(m, global) || classOf(m, global)) return false;
    if (isUsed.get(global))
      failAt(m, global, "the uniform '{}' outside a block cannot be written in MSL", m.nameOf(global));
    return true;
  });
}

// The variables whose length is asked for; none if no length is.
std::optional<IdMap<bool>> findMeasured(const Module& m) {
  std::optional<IdMap<bool>> isMeasured;
  if (!m.mayHave(Op::ArrayLength)) return isMeasured;
  forEachInstruction(m, [&](Id id) {
    if (m[id].op == Op::ArrayLength)
      (isMeasured ? *isMeasured : isMeasured.emplace())[rootOf(m, m[id].operand(0))] = true;
  });
  return isMeasured;
}

SizeIndices numberIndirectBuffers(const Module& m, List<PlacedResource> slots, const IdMap<bool>& isMeasured) {
  constexpr uint32_t kMostSizes = 1 << 28;
  SizeIndices indices;
  uint32_t next = 32;
  for (bool isBounded : {true, false}) {
    for (const PlacedResource& placed : slots) {
      uint32_t count = elementCount(m, placed.variable);
      bool isDirect = placed.slot.kind == SlotClass::Buffer && !placed.isTable;
      if (isDirect || !isMeasured.get(placed.variable) || (count != 0) != isBounded) continue;
      if (next >= kMostSizes)
        failAt(m, placed.variable, "lengths in more than one unbounded array of buffers cannot be written in MSL");
      indices.emplace_back(placed.variable, next);
      next += isBounded ? std::min(count, kMostSizes) : kMostSizes;
    }
  }
  return indices;
}

}  // namespace

bool passesResourceArray(const Module& m, Id call) {
  return std::ranges::any_of(callArguments(m[call]), [&](Id argument) {
    Id type = isPointer(m, m.typeOf(argument)) ? storedType(m, argument) : m.typeOf(argument);
    return isArray(m, type) && holdsHandle(m, type);
  });
}

std::vector<PlacedResource> placeResources(Module& m, EmitContext& context) {
  if (findMeasured(m)) context.hostValues.declare(m);
  std::vector<SlotRequest> arguments;
  std::vector<SlotRequest> members;
  arguments.reserve(m.globals.size());
  uint32_t sets = 0;
  bool hasLooseUniforms = false;
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable || !isResource(m, global)) continue;
    std::optional<SlotClass> kind = classOf(m, global);
    uint32_t set = bindingPointOf(m, global).set;
    hasLooseUniforms |= !kind;
    if (kind && set < 32 && (context.options.metal.argumentBufferSets >> set & 1) != 0) {
      sets |= 1U << set;
      members.push_back({global, SlotClass::Id, slotCount(m, global)});
    } else if (kind) {
      arguments.push_back(requestFor(m, global, *kind));
    }
  }
  if (hasLooseUniforms) dropLooseUniforms(m);
  for (; sets != 0; sets &= sets - 1)
    arguments.push_back({newArgumentBuffer(m, std::countr_zero(sets)), SlotClass::Buffer});

  std::vector<PlacedResource> slots = context.slots.placeInTables(m, arguments, kTables);
  if (!members.empty())
    std::ranges::copy(context.slots.placeInArgumentBuffers(m, members, slots), std::back_inserter(slots));
  return slots;
}

SizeIndices lowerArrayLengths(Module& m, List<PlacedResource> slots, HostValues& hostValues) {
  std::optional<IdMap<bool>> isMeasured = findMeasured(m);
  if (!isMeasured) return {};
  SizeIndices indirect = numberIndirectBuffers(m, slots, *isMeasured);
  IdMap<std::optional<uint32_t>> firstSize;
  for (const PlacedResource& placed : slots) firstSize[placed.variable] = placed.slot.index;
  for (auto [buffer, index] : indirect) firstSize[buffer] = index;
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    const Inst& query = m[id];
    if (query.op != Op::ArrayLength) return {};
    auto [buffer, indices] = accessPath(m, query.operand(0));
    std::optional<uint32_t> first = firstSize.get(buffer);
    if (!first) failAt(m, id, "the length of an array behind a pointer cannot be written in MSL");
    Id size = hostValues.readBufferSize(b, bindingPointOf(m, buffer), *first, indices.empty() ? Id{} : indices[0]);
    Id member = members(m, storedType(m, query.operand(0)))[query.literal(0)];
    Id bytes = b.apply(Op::ISub, {size, uintConstant(m, memberOffset(m, member))});
    return b.convert(query.type, b.apply(Op::UDiv, {bytes, uintConstant(m, arrayStride(m, m.typeOf(member)))}));
  });
  return indirect;
}

}  // namespace sheen::msl
