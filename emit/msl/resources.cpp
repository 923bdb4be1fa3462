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
  if (storageAt(m, variable) != spv::StorageClass::UniformConstant) {
    return std::nullopt;
  }
  switch (m[innermostElement(m, storedType(m, variable))].op) {
    case Op::TypeImage: return Table::Texture;
    case Op::TypeSampler: return Table::Sampler;
    case Op::TypeAccelerationStructureKHR: return Table::Buffer;
    default: failAt(m, variable, "the uniform '{}' outside a block cannot be written in MSL", m.nameOf(variable));
  }
}

uint32_t slotCount(const Module& m, Id variable) {
  Id type = storedType(m, variable);
  if (!isArray(m, type)) return 1;
  auto refuse = [&](std::string_view kind) {
    failAt(m, variable, "the {} resource array '{}' cannot be written in MSL", kind, m.nameOf(variable));
  };
  if (m[type].op == Op::TypeRuntimeArray) refuse("unbounded");
  if (isArray(m, partType(m, type))) refuse("nested");
  if (m[partType(m, type)].op == Op::TypeAccelerationStructureKHR) refuse("ray tracing");
  Id length = m[type].operand(1);
  if (m[length].op != Op::Constant && (m[length].op != Op::SpecConstant || isBuffer(m, variable)))
    refuse("specialised");
  return m[length].literal(0);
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

// Where the first choices leave no gap that is wide enough, all are packed from 0.
void place(const Module& m, std::span<Slot> slots) {
  Table table = slots[0].table;
  std::vector<Slot> wanted(slots.begin(), slots.end());
  Occupancy occupancy(table);
  for (Slot& slot : slots) slot.isMoved = !occupancy.take(slot.index, slot.count);
  if (std::ranges::all_of(slots, [&](Slot& slot) { return !slot.isMoved || occupancy.takeLowest(slot); })) return;
  std::ranges::copy(wanted, slots.begin());
  occupancy = Occupancy(table);
  for (Slot& slot : slots) {
    if (!occupancy.takeLowest(slot))
      failAt(m, slot.variable, "more than {} {}s cannot be written in MSL", kTableSizes[size_t(table)], nameOf(table));
  }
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

std::vector<Slot> assignSlots(Module& m, Ids used, const BufferSizes& sizes, Id drawIndex) {
  std::vector<Slot> slots;
  for (Id variable : used) {
    std::optional<Table> table = tableOf(m, variable);
    if (!table) continue;
    uint32_t index = decorationValue(m, variable, spv::Decoration::Binding).value_or(0);
    if (storageAt(m, variable) == spv::StorageClass::PushConstant) index = kPushConstantSlot;
    if (variable == sizes.table) index = kBufferSizesSlot;
    if (variable == drawIndex) index = kDrawIndexSlot;
    slots.push_back({variable, *table, index, variable == sizes.table ? 1 : slotCount(m, variable)});
  }
  std::ranges::stable_sort(slots, {}, [&](const Slot& slot) {
    return std::tuple(slot.table, decorationValue(m, slot.variable, spv::Decoration::DescriptorSet).value_or(~0U),
                      slot.index);
  });
  for (Table table : {Table::Buffer, Table::Texture, Table::Sampler}) {
    auto range = std::ranges::equal_range(slots, table, {}, &Slot::table);
    if (!range.empty()) place(m, {range.begin(), range.end()});
  }
  for (Id query : sizes.queries) {
    Id& buffer = m[query].operands()[1];
    buffer = intConstant(m, int32_t(std::ranges::find(slots, buffer, &Slot::variable)->index));
  }
  return slots;
}

}  // namespace sheen::msl
