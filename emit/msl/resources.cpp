#include "emit/msl/resources.h"

#include <bitset>

#include "ir/analysis/call_graph.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

constexpr uint32_t kTableSizes[] = {31, 128, 16};
constexpr uint32_t kPushConstantSlot = 30;
constexpr uint32_t kBufferSizesSlot = 29;
constexpr uint32_t kDrawIndexSlot = 28;

std::optional<Table> tableOf(const Module& m, Id variable) {
  if (isBuffer(m, variable)) return Table::Buffer;
  switch (m[innermostElement(m, storedType(m, variable))].op) {
    case Op::TypeImage: return Table::Texture;
    case Op::TypeSampler: return Table::Sampler;
    case Op::TypeAccelerationStructureKHR: return Table::Buffer;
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

Slot firstChoice(const Module& m, Id variable, Table table) {
  Id type = storedType(m, variable);
  bool isPushed = storageAt(m, variable) == spv::StorageClass::PushConstant;
  return {variable, table,
          isPushed ? kPushConstantSlot : decorationValue(m, variable, spv::Decoration::Binding).value_or(0),
          m[type].op == Op::TypeArray ? m[m[type].operand(1)].literal(0) : 1};
}

class Occupancy {
 public:
  explicit Occupancy(Table table) : size_(kTableSizes[size_t(table)]) {}

  bool take(uint32_t first, uint32_t count) {
    if (count > size_ || first > size_ - count) return false;
    Bits range = ~Bits() >> (Bits().size() - count) << first;
    if ((taken_ & range).any()) return false;
    taken_ |= range;
    return true;
  }

  bool takeLowest(Slot& slot) {
    for (uint32_t first = 0; first < size_; ++first) {
      if (!take(first, slot.count)) continue;
      slot.isMoved = std::exchange(slot.index, first) != first;
      return true;
    }
    return false;
  }

 private:
  using Bits = std::bitset<128>;
  uint32_t size_;
  Bits taken_;
};

// Where the first choices leave no gap that is wide enough, all are packed from 0. Gives none if they do not fit.
std::optional<std::vector<Slot>> place(const std::vector<Slot>& wanted, Table table) {
  std::vector<Slot> slots = wanted;
  Occupancy occupancy(table);
  for (Slot& slot : slots) slot.isMoved = !occupancy.take(slot.index, slot.count);
  if (std::ranges::all_of(slots, [&](Slot& slot) { return !slot.isMoved || occupancy.takeLowest(slot); })) return slots;
  slots = wanted;
  occupancy = Occupancy(table);
  if (std::ranges::all_of(slots, [&](Slot& slot) { return occupancy.takeLowest(slot); })) return slots;
  return std::nullopt;
}

// Gives those that are used.
std::vector<Slot> placeTable(const Module& m, std::vector<Slot> wanted, Table table, const IdMap<bool>& isUsed) {
  auto isUnused = [&](const Slot& slot) { return !isUsed.get(slot.variable); };
  std::ranges::stable_sort(wanted, {}, [&](const Slot& slot) {
    return std::pair(decorationValue(m, slot.variable, spv::Decoration::DescriptorSet).value_or(~0U), slot.index);
  });
  std::optional<std::vector<Slot>> slots = place(wanted, table);
  if (!slots && std::erase_if(wanted, isUnused) > 0) slots = place(wanted, table);
  if (!slots)
    failAt(m, wanted.back().variable, "more than {} {}s cannot be written in MSL", kTableSizes[size_t(table)],
           nameOf(table));
  std::erase_if(*slots, isUnused);
  std::ranges::sort(*slots, {}, &Slot::index);
  return std::move(*slots);
}

}  // namespace

std::string_view nameOf(Table table) { return std::array{"buffer", "texture", "sampler"}[size_t(table)]; }

PassedGlobals::PassedGlobals(Module& m, const Stage& stage) : ranges_(m.idBound()) {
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
  removeGlobals(m, [&](Id global) { return m[global].op == Op::Variable && !lastTaker[global]; });
}

std::vector<Slot> assignSlots(Module& m, Ids declared, Ids used, const BufferSizes& sizes, Id drawIndex) {
  IdMap<bool> isUsed;
  for (Id variable : used) isUsed[variable] = true;
  std::array<std::vector<Slot>, 3> tables;
  for (Id variable : declared) {
    if (m[variable].op != Op::Variable) continue;
    std::optional<Table> table = tableOf(m, variable);
    if (variable == sizes.table || variable == drawIndex) {
      tables[0].push_back({variable, Table::Buffer, variable == drawIndex ? kDrawIndexSlot : kBufferSizesSlot});
    } else if (table && unplaceableKind(m, variable).empty()) {
      tables[size_t(*table)].push_back(firstChoice(m, variable, *table));
    } else if (table && isUsed.get(variable)) {
      failAt(m, variable, "the {} resource array '{}' cannot be written in MSL", unplaceableKind(m, variable),
             m.nameOf(variable));
    } else if (storageAt(m, variable) == spv::StorageClass::UniformConstant && isUsed.get(variable)) {
      failAt(m, variable, "the uniform '{}' outside a block cannot be written in MSL", m.nameOf(variable));
    }
  }
  std::vector<Slot> slots;
  for (size_t i = 0; i < tables.size(); ++i)
    std::ranges::copy(placeTable(m, std::move(tables[i]), Table(i), isUsed), std::back_inserter(slots));
  for (Id query : sizes.queries) {
    Id& buffer = m[query].operands()[1];
    buffer = intConstant(m, int32_t(std::ranges::find(slots, buffer, &Slot::variable)->index));
  }
  return slots;
}

}  // namespace sheen::msl
