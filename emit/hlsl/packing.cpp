#include "emit/hlsl/packing.h"

#include "ir/types.h"

namespace sheen::hlsl {
namespace {

constexpr uint64_t kLongestPadding = 256;
constexpr uint64_t kLargestExtent = uint64_t{1} << 31;

bool startsRow(const Module& m, Id type) { return isAggregate(m, type) || isMatrix(m, type); }

// The first offset from `free` on that the member can have.
uint64_t firstPlace(const Module& m, Id member, uint64_t free) {
  Layout layout = memberLayout(m, member);
  if (startsRow(m, layout.type)) return roundUp(free, kRowBytes);
  uint64_t aligned = roundUp(free, scalarBytes(m, layout.type));
  return aligned % kRowBytes + extentOf(m, layout, 0) > kRowBytes ? roundUp(free, kRowBytes) : aligned;
}

bool fits(const Module& m, Layout layout, Padding& padding);

bool membersFit(const Module& m, Id structure, Padding& padding) {
  uint64_t free = 0;
  bool followsRows = false;
  for (Id member : members(m, structure)) {
    Layout layout = memberLayout(m, member);
    uint64_t offset = memberOffset(m, member);
    uint64_t place = firstPlace(m, member, free);
    if (!fits(m, layout, padding) || offset < place || offset != firstPlace(m, member, offset)) return false;
    // Compilers disagree on whether the rest of an aggregate's last row is free, and its length may not be known.
    bool isDisputed = followsRows && free % kRowBytes != 0 && (offset != place || offset % kRowBytes != 0);
    if (isDisputed || extentOf(m, layout, 1) != extentOf(m, layout, 2)) return false;
    if (offset != place) {
      if ((offset - free) % 4 != 0 || offset - free > kLongestPadding) return false;
      padding[member] = uint32_t(offset - free) / 4;
    }
    free = offset + extentOf(m, layout, 1);
    followsRows = startsRow(m, layout.type);
  }
  return free > 0;
}

bool fits(const Module& m, Layout layout, Padding& padding) {
  Id type = layout.type;
  if (isStruct(m, type)) return membersFit(m, type, padding);
  if (isMatrix(m, type)) {
    uint64_t vectorBytes = uint64_t(layout.rowMajor ? columnCount(m, type) : rowCount(m, type)) * scalarBytes(m, type);
    return layout.matrixStride == roundUp(vectorBytes, kRowBytes);
  }
  if (!isArray(m, type)) return !isPointer(m, type) && scalarBytes(m, type) > 1;
  Layout element = partLayout(m, layout);
  return m[type].op == Op::TypeArray && fits(m, element, padding) &&
         arrayStride(m, type) == roundUp(extentOf(m, element, 1), kRowBytes);
}

}  // namespace

uint64_t extentOf(const Module& m, Layout layout, uint32_t unknownLength) {
  uint64_t extent = 0;
  uint64_t count = partCount(m, layout.type);
  if (isStruct(m, layout.type)) {
    for (Id member : members(m, layout.type))
      extent = std::max(extent, memberOffset(m, member) + extentOf(m, memberLayout(m, member), unknownLength));
  } else if (count > 0 || isArray(m, layout.type)) {
    extent = ((count > 0 ? count : unknownLength) - 1) * partStride(m, layout) +
             extentOf(m, partLayout(m, layout), unknownLength);
  } else {
    extent = scalarBytes(m, layout.type);
  }
  return std::min(extent, kLargestExtent);
}

std::vector<Id> membersByOffset(const Module& m, Id structure) {
  std::vector<Id> sorted = members(m, structure).copy();
  auto isBefore = [&](Id a, Id b) { return memberOffset(m, a) < memberOffset(m, b); };
  if (!std::is_sorted(sorted.begin(), sorted.end(), isBefore)) std::stable_sort(sorted.begin(), sorted.end(), isBefore);
  return sorted;
}

bool fitsConstantBuffer(const Module& m, Id variable, Padding& padding) {
  Id type = storedType(m, variable);
  if (isArray(m, type)) return membersFit(m, innermostElement(m, type), padding);
  uint64_t free = 0;
  for (Id member : membersByOffset(m, type)) {
    Layout layout = memberLayout(m, member);
    uint64_t offset = memberOffset(m, member);
    if (offset < free || offset % 4 != 0 || offset != firstPlace(m, member, offset) || !fits(m, layout, padding))
      return false;
    free = offset + extentOf(m, layout, 1);
  }
  return true;
}

}  // namespace sheen::hlsl
