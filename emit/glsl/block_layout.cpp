#include "emit/glsl/block_layout.h"

#include "emit/lower/composites.h"
#include "ir/analysis/memory.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

struct Extent {
  uint64_t size;
  uint64_t alignment;
};

// Lays a type out by GLSL's rules, and notes whether any offset or stride differs from the module's.
class Measurer {
 public:
  bool fits = true;
  bool needsOffsets = false;
  bool isAscending = true;

  Measurer(const Module& module, Packing packing) : m(module), packing_(packing) {}

  Extent measure(Layout layout) {
    Id type = layout.type;
    if (isStruct(m, type)) return measureStruct(type, false);
    if (isArray(m, type)) {
      return repeat(measure(partLayout(m, layout)), defaultLength(m, type), arrayStride(m, type));
    }
    if (!isMatrix(m, type)) return vector(scalarBytes(m, type), componentCount(m, type));
    uint32_t length = layout.rowMajor ? columnCount(m, type) : rowCount(m, type);
    uint32_t count = layout.rowMajor ? rowCount(m, type) : columnCount(m, type);
    return repeat(vector(scalarBytes(m, type), length), count, layout.matrixStride);
  }

  Extent measureStruct(Id type, bool isBlock) {
    Extent extent{0, leastAlignment()};
    std::vector<std::pair<uint64_t, uint64_t>> placed;
    placed.reserve(isBlock ? members(m, type).size() : 0);
    for (Id member : members(m, type)) {
      Extent part = measure(memberLayout(m, member));
      uint64_t offset = memberOffset(m, member);
      if (offset != roundUp(extent.size, part.alignment)) (isBlock ? needsOffsets : fits) = isBlock;
      fits &= offset % part.alignment == 0;
      extent = {offset + part.size, std::max(extent.alignment, part.alignment)};
      if (isBlock) placed.emplace_back(offset, extent.size);
    }
    isAscending &= std::ranges::is_sorted(placed);
    if (needsOffsets) std::sort(placed.begin(), placed.end());
    for (size_t i = 1; i < placed.size(); ++i) fits &= placed[i].first >= placed[i - 1].second;
    if (members(m, type).empty()) extent = {4, std::max<uint64_t>(4, extent.alignment)};  // it is given an int
    if (packing_ != Packing::Scalar) extent.size = roundUp(extent.size, extent.alignment);
    return extent;
  }

 private:
  uint64_t leastAlignment() const { return packing_ == Packing::Std140 ? 16 : 1; }

  Extent vector(uint64_t scalar, uint64_t count) const {
    return {scalar * count, packing_ == Packing::Scalar ? scalar : scalar * (count == 3 ? 4 : count)};
  }

  Extent repeat(Extent element, uint64_t count, uint32_t actualStride) {
    uint64_t alignment = std::max(element.alignment, leastAlignment());
    uint64_t stride = roundUp(element.size, alignment);
    fits &= stride == actualStride;
    return {packing_ == Packing::Scalar ? stride * (count - 1) + element.size : stride * count, alignment};
  }

  const Module& m;
  Packing packing_;
};

void findMatrices(const Module& m, Id member, bool& rowMajor, bool& columnMajor) {
  Id type = innermostElement(m, m.typeOf(member));
  if (isMatrix(m, type)) (memberLayout(m, member).rowMajor ? rowMajor : columnMajor) = true;
  if (!isStruct(m, type)) return;
  for (Id inner : members(m, type)) findMatrices(m, inner, rowMajor, columnMajor);
}

bool mixesMajorness(const Module& m, Id member) {
  bool rowMajor = false;
  bool columnMajor = false;
  findMatrices(m, member, rowMajor, columnMajor);
  return rowMajor && columnMajor;
}

}  // namespace

bool isBufferBlock(const Module& m, Id id) {
  using enum spv::StorageClass;
  return isGlobalVariable(m, id) && isStruct(m, innermostElement(m, storedType(m, id))) &&
         contains(std::array{Uniform, StorageBuffer, PushConstant, ShaderRecordBufferKHR}, storageAt(m, id));
}

std::optional<BlockLayout> chooseLayout(const Module& m, Id type, spv::StorageClass storage, const Prelude& prelude) {
  if (isStruct(m, type) && std::ranges::any_of(members(m, type), [&](Id member) { return mixesMajorness(m, member); }))
    return std::nullopt;
  bool isVulkan = prelude.dialect.isVulkan();
  bool isUniform = storage == spv::StorageClass::Uniform || (storage == spv::StorageClass::PushConstant && !isVulkan);
  std::array packings{Packing::Std430, Packing::Std140, Packing::Scalar};
  if (isUniform) std::swap(packings[0], packings[1]);
  for (Packing packing : std::span(packings).first(isVulkan ? 3 : isUniform ? 1 : 2)) {
    Measurer measurer(m, packing);
    isStruct(m, type) ? measurer.measureStruct(type, true) : measurer.measure({type});
    if (measurer.fits && (isVulkan || measurer.isAscending)) return BlockLayout{packing, measurer.needsOffsets};
  }
  return std::nullopt;
}

uint64_t endOfMember(const Module& m, Id member, Packing packing) {
  return memberOffset(m, member) + Measurer(m, packing).measure(memberLayout(m, member)).size;
}

bool isRowMajor(const Module& m, Id member) {
  bool rowMajor = false;
  bool columnMajor = false;
  findMatrices(m, member, rowMajor, columnMajor);
  return rowMajor;
}

}  // namespace sheen::glsl
