#include "emit/msl/stored_types.h"

#include <numeric>

#include "emit/msl/syntax.h"
#include "ir/error.h"
#include "ir/types.h"

namespace sheen::msl {
namespace {

// The room after a last member, and the size of an array whose length is not known. No offset reaches it.
constexpr uint64_t kUnbounded = uint64_t{1} << 40;

uint32_t alignmentAt(uint32_t alignment, uint32_t offset) { return std::gcd(alignment, offset); }

}  // namespace

const StoredType& StoredTypes::of(Id type, uint32_t alignment) { return fit({type}, alignment, kUnbounded); }

const StoredType& StoredTypes::fit(Layout layout, uint32_t alignment, uint64_t room) {
  Id type = layout.type;
  if (isVector(m, type)) return vector(type, alignment, room);
  if (isMatrix(m, type)) return matrix(layout, alignment);
  if (isArray(m, type)) return array(layout, alignment);
  if (!isStruct(m, type)) {
    if (isBool(m, type)) failAt(m, type, "a bool in a buffer cannot be written in MSL");
    return all_.emplace_back(StoredType{type, type, scalarBytes(m, type), scalarBytes(m, type), false, true});
  }
  const StoredType& natural = structure(type, kAnyAlignment);
  const StoredType& aligned = natural.alignment <= alignment ? natural : structure(type, alignment);
  return aligned.size <= room || room == kUnbounded ? aligned : structure(type, 1);
}

const StoredType& StoredTypes::vector(Id type, uint32_t alignment, uint64_t room) {
  uint32_t scalar = scalarBytes(m, type);
  uint32_t count = componentCount(m, type);
  uint32_t size = scalar * (count == 3 ? 4 : count);
  if (size <= alignment && size <= room) return all_.emplace_back(StoredType{type, type, size, size, false, true});
  // There is no packed_long3.
  Id packed = scalar == 8 ? arrayType(m, scalarOf(m, type), count) : packedVectorType(m, type);
  return all_.emplace_back(StoredType{type, packed, uint64_t{scalar} * count, scalar});
}

StoredType::Part StoredTypes::element(Layout layout, uint32_t alignment, uint32_t stride) {
  const StoredType* stored = &fit(layout, alignmentAt(alignment, stride), stride);
  if (stored->size > stride)
    failAt(m, layout.type, "a stride of {} bytes, which its elements do not fit, cannot be written in MSL", stride);
  if (stored->size < stride && isStruct(m, layout.type)) stored = &structure(layout.type, stored->alignment, stride);
  return {.stored = stored, .isWrapped = stored->size < stride};
}

Id StoredTypes::bytes(uint64_t count, std::string_view name) {
  return newMember(m, arrayType(m, integerType(m, 8, true), uint32_t(count)), name);
}

Id StoredTypes::elementType(StoredType::Part element, uint32_t stride) {
  Id type = element.stored->type;
  if (!element.isWrapped) return type;
  Id& wrapper = wrappers_[{type.index, stride}];
  if (wrapper) return wrapper;
  TextBuffer name;
  name << "Padded";
  if (!isAggregate(m, type) && !isPointer(m, type)) printNumericType(name << '_', m, type);
  wrapper = newStruct(m, {newMember(m, type, "value"), bytes(stride - element.stored->size, "padding")}, name.view());
  return wrapper;
}

const StoredType& StoredTypes::matrix(Layout layout, uint32_t alignment) {
  Id type = layout.type;
  uint32_t count = layout.rowMajor ? rowCount(m, type) : columnCount(m, type);
  Id line = layout.rowMajor ? vectorType(m, scalarOf(m, type), columnCount(m, type)) : partType(m, type);
  uint32_t stride = layout.matrixStride != 0 ? layout.matrixStride : uint32_t(of(line).size);
  StoredType::Part part = element({line}, alignment, stride);
  bool isNative = part.stored->isPlain && !part.isWrapped;
  Id stored = isNative ? matrixType(m, line, count) : arrayType(m, elementType(part, stride), count);
  return all_.emplace_back(StoredType{type,
                                      stored,
                                      uint64_t{count} * stride,
                                      part.stored->alignment,
                                      layout.rowMajor,
                                      isNative && !layout.rowMajor,
                                      {part}});
}

const StoredType& StoredTypes::array(Layout layout, uint32_t alignment) {
  Id type = layout.type;
  uint32_t stride = arrayStride(m, type);
  StoredType::Part part = element(partLayout(m, layout), alignment, stride);
  uint64_t size = partCount(m, type) == 0 ? kUnbounded : std::min(uint64_t{partCount(m, type)} * stride, kUnbounded);
  return all_.emplace_back(StoredType{type,
                                      withElement(m, type, elementType(part, stride)),
                                      size,
                                      part.stored->alignment,
                                      false,
                                      part.stored->isPlain && !part.isWrapped,
                                      {part}});
}

const StoredType& StoredTypes::structure(Id type, uint32_t alignment, uint64_t leastSize) {
  const StoredType*& known = structures_[{type.index, alignment, leastSize}];
  if (known) return *known;
  Ids logical = members(m, type);
  std::vector<std::pair<uint32_t, uint32_t>> byOffset(logical.size());
  for (uint32_t i = 0; i < logical.size(); ++i) byOffset[i] = {memberOffset(m, logical[i]), i};
  StoredType result{.logical = type, .type = type, .isPlain = std::is_sorted(byOffset.begin(), byOffset.end())};
  std::sort(byOffset.begin(), byOffset.end());
  result.parts.resize(logical.size());

  std::vector<Id> declared;
  auto padTo = [&](uint64_t offset, uint32_t nextAlignment) {
    if (roundUp(result.size, nextAlignment) >= offset) return;
    declared.push_back(bytes(offset - result.size, "padding"));
    result.size = offset;
    result.isPlain = false;
  };
  for (size_t i = 0; i < byOffset.size(); ++i) {
    auto [offset, index] = byOffset[i];
    Id member = logical[index];
    uint64_t room = i + 1 < byOffset.size() ? byOffset[i + 1].first - offset : kUnbounded;
    if (room == 0) failAt(m, member, "buffer members at one offset cannot be written in MSL");
    const StoredType& stored = fit(memberLayout(m, member), alignmentAt(alignment, offset), room);
    if (offset % stored.alignment != 0)
      failAt(m, member, "the misaligned buffer member '{}' cannot be written in MSL", m.nameOf(member));
    bool isOverlaid = stored.size > room && room != kUnbounded;
    padTo(offset, isOverlaid ? 1 : stored.alignment);
    result.parts[index] = {.stored = &stored, .member = uint32_t(declared.size()), .isOverlaid = isOverlaid};
    declared.push_back(isOverlaid ? bytes(room, m.nameOf(member)) : newMember(m, stored.type, m.nameOf(member)));
    result.size = offset + (isOverlaid ? room : stored.size);
    if (!isOverlaid) result.alignment = std::max(result.alignment, stored.alignment);
    result.isPlain &= stored.isPlain && !isOverlaid;
  }
  padTo(leastSize, result.alignment);
  result.size = std::max<uint64_t>(1, roundUp(result.size, result.alignment));
  if (!result.isPlain) result.type = newStruct(m, declared, m.nameOf(type));
  known = &all_.emplace_back(std::move(result));
  return *known;
}

}  // namespace sheen::msl
