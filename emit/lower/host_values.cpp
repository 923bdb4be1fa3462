#include "emit/lower/host_values.h"

#include "ir/decorations.h"

namespace sheen {
namespace {

using spv::Decoration;

// By HostValue, which is also the member's index.
constexpr uint32_t kOffsets[] = {0, 4, 8, 16, 32};

Id newValue(Module& m, HostValue which, Id type, std::string_view name) {
  Id member = newMember(m, type, name);
  decorate(m, member, Decoration::Offset, kOffsets[size_t(which)]);
  return member;
}

}  // namespace

Id HostValues::declare(Module& m) {
  if (variable_) return variable_;
  Id block = newStruct(m,
                       {newValue(m, HostValue::BaseVertex, intType(m), "baseVertex"),
                        newValue(m, HostValue::BaseInstance, uintType(m), "baseInstance"),
                        newValue(m, HostValue::DrawIndex, uintType(m), "drawIndex"),
                        newValue(m, HostValue::WorkgroupCount, vectorType(m, uintType(m), 3), "workgroupCount")},
                       "HostValues");
  decorate(m, block, Decoration::Block);
  variable_ = newGlobal(m, spv::StorageClass::Uniform, block, m.strings.intern("host"));
  decorate(m, variable_, Decoration::DescriptorSet, kHostValues.set);
  decorate(m, variable_, Decoration::Binding, kHostValues.binding);
  return variable_;
}

void HostValues::note(const HostValueReport& use) {
  if (report_ == nullptr) return;
  std::vector<HostValueReport>& uses = report_->hostValues;
  auto place = std::ranges::lower_bound(uses, use.offset, {}, &HostValueReport::offset);
  if (place == uses.end() || place->offset != use.offset) uses.insert(place, use);
}

Id HostValues::read(Builder& b, HostValue which) {
  note({which, kOffsets[size_t(which)]});
  return b.load(b.partAddress(declare(b.m), uint32_t(which)));
}

Id HostValues::readBufferSize(Builder& b, BindingPoint buffer, uint32_t first, Id element) {
  constexpr auto kMember = uint32_t(HostValue::BufferSize);
  Module& m = b.m;
  Id block = storedType(m, declare(m));
  if (partCount(m, block) == kMember) {
    std::vector<Id> all = members(m, block).copy();
    Id table = m.intern(Op::TypeRuntimeArray, {}, {uintType(m)}, {4});
    all.push_back(newValue(m, HostValue::BufferSize, table, "bufferSizes"));
    setMembers(m, block, all);
  }
  note({HostValue::BufferSize, kOffsets[kMember] + 4 * first, buffer});
  Id index = intConstant(m, int32_t(first));
  if (element) index = b.apply(Op::IAdd, {index, b.convert(intType(m), element)});
  return b.load(b.chain(variable_, {intConstant(m, kMember), index}));
}

}  // namespace sheen
