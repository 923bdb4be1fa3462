#include "emit/msl/resources.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/image.h"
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

// The kind of resource array that this is, if it is one that has no slots.
std::string_view unplaceableKind(const Module& m, Id variable) {
  Id type = storedType(m, variable);
  if (!isArray(m, type)) return {};
  if (m[type].op == Op::TypeRuntimeArray) return "unbounded";
  if (isArray(m, partType(m, type))) return "nested";
  if (m[partType(m, type)].op == Op::TypeAccelerationStructureKHR) return "ray tracing";
  Op length = m[m[type].operand(1)].op;
  return length == Op::Constant || (length == Op::SpecConstant && !isBuffer(m, variable)) ? "" : "specialised";
}

// Whether every version of Metal has the type.
bool isBasic(const Module& m, Id type) {
  switch (m[type].op) {
    case Op::TypeSampler: return true;
    case Op::TypeImage: {
      ImageType image = imageType(m, type);
      return image.dim <= spv::Dim::Cube && !image.multisampled && bitWidth(m, image.texel) <= 32;
    }
    case Op::TypeStruct:
      return std::ranges::all_of(members(m, type), [&](Id member) { return isBasic(m, m.typeOf(member)); });
    case Op::TypeArray: return partCount(m, type) != 0 && isBasic(m, partType(m, type));
    case Op::TypeRuntimeArray: return isBasic(m, partType(m, type));
    default: return isScalar(m, scalarOf(m, type)) && bitWidth(m, type) <= 32;
  }
}

// Those that have no slots are refused, or dropped if they are unused.
void dropUnplaceable(Module& m, Ids variables) {
  IdMap<bool> isUsed = findUsedGlobals(m);
  IdMap<bool> isDropped;
  for (Id variable : variables) {
    isDropped[variable] = !isUsed.get(variable);
    if (isDropped[variable]) continue;
    if (!classOf(m, variable))
      failAt(m, variable, "the uniform '{}' outside a block cannot be written in MSL", m.nameOf(variable));
    failAt(m, variable, "the {} resource array '{}' cannot be written in MSL", unplaceableKind(m, variable),
           m.nameOf(variable));
  }
  removeGlobals(m, [&](Id global) { return isDropped.get(global); });
}

bool asksForLengths(const Module& m) {
  bool asks = false;
  if (m.mayHave(Op::ArrayLength)) forEachInstruction(m, [&](Id id) { asks |= m[id].op == Op::ArrayLength; });
  return asks;
}

}  // namespace

PassedGlobals::PassedGlobals(Module& m, const Stage& stage, std::vector<PlacedResource>& slots) : ranges_(m.idBound()) {
  IdMap<Id> lastTaker(m.idBound());
  for (Id function : m.functions) {
    size_t start = all_.size();
    forEachInstruction(m, function, [&](Id id) {
      if (m[id].op == Op::FunctionCall) {
        std::vector<Id> operands = Ids(m[id].operands()).copy();
        std::ranges::copy(of(calleeOf(m[id])), std::back_inserter(operands));
        m.setOperands(id, operands);
      }
      for (Id operand : m[id].operands()) {
        if (!isGlobalVariable(m, operand)) continue;
        Id global = stage.holderOf(operand);
        if (std::exchange(lastTaker[global], function) != function) all_.push_back(global);
      }
    });
    std::ranges::sort(std::span(all_).subspan(start), {}, &Id::index);
    ranges_[function] = {start, all_.size() - start};
  }
  for (const Stage::Field& parameter : stage.parameters) lastTaker[parameter.variable] = m.functions.back();
  std::erase_if(slots, [&](const PlacedResource& slot) {
    return !lastTaker[slot.variable] && !isBasic(m, storedType(m, slot.variable));
  });
  for (const PlacedResource& slot : slots) lastTaker[slot.variable] = m.functions.back();
  removeGlobals(m, [&](Id global) { return m[global].op == Op::Variable && !lastTaker[global]; });
}

std::vector<PlacedResource> placeResources(Module& m, EmitContext& context) {
  if (asksForLengths(m)) context.hostValues.declare(m);
  std::vector<SlotRequest> requests;
  requests.reserve(m.globals.size());
  std::vector<Id> unplaceable;
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable || !isResource(m, global)) continue;
    std::optional<SlotClass> kind = classOf(m, global);
    const Inst& type = m[storedType(m, global)];
    if (kind && unplaceableKind(m, global).empty()) {
      requests.push_back({global, *kind, type.op == Op::TypeArray ? m[type.operand(1)].literal(0) : 1});
    } else {
      unplaceable.push_back(global);
    }
  }
  if (!unplaceable.empty()) dropUnplaceable(m, unplaceable);
  return context.slots.placeInTables(m, requests, kTables);
}

void lowerArrayLengths(Module& m, List<PlacedResource> slots, HostValues& hostValues) {
  if (!m.mayHave(Op::ArrayLength)) return;
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    const Inst& query = m[id];
    if (query.op != Op::ArrayLength) return {};
    auto [buffer, indices] = accessPath(m, query.operand(0));
    auto placed = std::ranges::find(slots, buffer, &PlacedResource::variable);
    if (placed == slots.end()) failAt(m, id, "the length of an array behind a pointer cannot be written in MSL");
    Id size = hostValues.readBufferSize(b, bindingPointOf(m, buffer), placed->slot.index,
                                        indices.empty() ? Id{} : indices[0]);
    Id member = members(m, storedType(m, query.operand(0)))[query.literal(0)];
    Id bytes = b.apply(Op::ISub, {size, uintConstant(m, memberOffset(m, member))});
    return b.convert(query.type, b.apply(Op::UDiv, {bytes, uintConstant(m, arrayStride(m, m.typeOf(member)))}));
  });
}

}  // namespace sheen::msl
