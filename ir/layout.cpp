#include "ir/layout.h"

#include "ir/error.h"

namespace sheen {

using spv::Decoration;

uint32_t memberOffset(const Module& m, Id member) {
  std::optional<uint32_t> offset = decorationValue(m, member, Decoration::Offset);
  if (!offset) failAt(m, member, "buffer member '{}' has no offset", m.nameOf(member));
  return *offset;
}

uint32_t partStride(const Module& m, Layout whole) {
  if (isArray(m, whole.type)) return arrayStride(m, whole.type);
  return isMatrix(m, whole.type) != whole.rowMajor ? whole.matrixStride : scalarBytes(m, whole.type);
}

uint32_t partOffset(const Module& m, Layout whole, uint32_t index) {
  return isStruct(m, whole.type) ? memberOffset(m, members(m, whole.type)[index]) : index * partStride(m, whole);
}

uint32_t scalarBytes(const Module& m, Id type) {
  return isPointer(m, type) ? 8 : isBool(m, type) ? 4 : std::max(1U, bitWidth(m, type) / 8);
}

uint32_t widestScalarBytes(const Module& m, Id type) {
  type = innermostElement(m, type);
  if (!isStruct(m, type)) return scalarBytes(m, type);
  uint32_t widest = 1;
  for (Id member : members(m, type)) widest = std::max(widest, widestScalarBytes(m, m.typeOf(member)));
  return widest;
}

}  // namespace sheen
