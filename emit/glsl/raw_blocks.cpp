#include "emit/glsl/raw_blocks.h"

#include "emit/lower/arithmetic.h"
#include "emit/lower/composites.h"
#include "emit/lower/pointers.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/globals.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

constexpr uint32_t kWordBytes = 4;
constexpr uint32_t kRowBytes = 16;

class RawBlocks {
 public:
  explicit RawBlocks(Module& module) : m(module) {}

  // A uniform block is rows of four words, since std140 would pad single ones.
  Id add(Id block) {
    Id type = innermostElement(m, storedType(m, block));
    bool isStorage = storageAt(m, block) == StorageClass::StorageBuffer;
    Id array = isStorage ? m.intern(Op::TypeRuntimeArray, {}, {uintType(m)}, {kWordBytes})
                         : arrayType(m, vectorType(m, uintType(m), 4),
                                     uint32_t(roundUp(byteSize({type}), kRowBytes) / kRowBytes), kRowBytes);
    Id member = newMember(m, array, isStorage ? "words" : "rows");
    decorate(m, member, Decoration::Offset, 0);
    Id raw = raws_[block] = m.globals.emplace_back(m.duplicate(block));
    m[raw].type = pointerType(m, storageAt(m, block),
                              withInnermost(m, storedType(m, block), newStruct(m, {member}, m.nameOf(type))));
    for (Decoration kind : {Decoration::NonWritable, Decoration::NonReadable, Decoration::Restrict}) {
      if (appliesThroughout(m, block, kind)) decorate(m, raw, kind);
    }
    for (Decoration kind : {Decoration::Coherent, Decoration::Volatile}) {
      if (std::ranges::any_of(members(m, type), [&](Id part) { return hasDecoration(m, part, kind); }))
        decorate(m, raw, kind);
    }
    return raw;
  }

  void rewriteAccesses() {
    rewriteModule(m, [&](Builder& b, Id id) { return redirect(b, id); });
    while (!chains_.empty()) m.unlink(popBack(chains_));
    removeGlobals(m, [&](Id global) { return bool(raws_.get(global)); });
  }

 private:
  struct Place {
    Id words;
    ByteOffset offset;
  };

  uint64_t byteSize(Layout layout) const {
    uint32_t count = partCount(m, layout.type);
    if (isArray(m, layout.type) && count == 0)
      failAt(m, layout.type, "a specialised array length in a block with this layout cannot be written in GLSL");
    uint64_t size = count == 0 ? (isStruct(m, layout.type) ? kWordBytes : scalarBytes(m, layout.type)) : 0;
    for (uint32_t i = isStruct(m, layout.type) || count == 0 ? 0 : count - 1; i < count; ++i)
      size = std::max(size, partOffset(m, layout, i) + byteSize(partLayout(m, layout, i)));
    return size;
  }

  Place placeOf(Builder& b, Id address) {
    auto [block, path] = accessPath(m, address);
    Id raw = raws_[block];
    Ids indices = path;
    for (; isArray(m, storedType(m, raw)); indices = indices.subspan(1)) {
      if (indices.empty()) failAt(m, address, "a whole array of blocks with this layout cannot be written in GLSL");
      raw = b.chain(raw, {indices[0]});
    }
    Place place{b.partAddress(raw, 0), {.layout = {innermostElement(m, storedType(m, block))}}};
    for (Id index : indices) descend(b, place.offset, index, uintType(m));
    return place;
  }

  Place partOf(Builder& b, Place place, uint32_t index) {
    descend(b, place.offset, uintConstant(m, index), uintType(m));
    return place;
  }

  Id wordAt(Builder& b, Place place, uint32_t word = 0) {
    Id type = place.offset.layout.type;
    if (!isScalar(m, type) || bitWidth(m, type) < 32)
      failAt(m, place.words,
             "anything but 32-bit and 64-bit numbers in a block with this layout cannot be written in GLSL");
    place.offset.constant += uint64_t{word} * kWordBytes;
    Id bytes = totalOffset(b, place.offset, uintType(m));
    bool isInRows = storageAt(m, place.words) != StorageClass::StorageBuffer;
    if (isInRows && m[bytes].op == Op::Constant) {  // the usual case, for which folding is a long way round
      uint32_t known = m[bytes].literal(0);
      return b.chain(place.words,
                     {uintConstant(m, known / kRowBytes), uintConstant(m, known % kRowBytes / kWordBytes)});
    }
    auto divided = [&](uint32_t size) { return b.apply(Op::UDiv, {bytes, uintConstant(m, size)}); };
    if (!isInRows) return b.chain(place.words, {divided(kWordBytes)});
    return b.chain(place.words,
                   {divided(kRowBytes), b.apply(Op::BitwiseAnd, {divided(kWordBytes), uintConstant(m, 3)})});
  }

  Id bitsType(Id scalar) { return vectorType(m, uintType(m), std::max(1U, bitWidth(m, scalar) / 32)); }

  Id withFlags(Id access, Flags flags) {
    m[access].flags = flags;
    return access;
  }

  Id load(Builder& b, const Place& place, Flags flags) {
    Id type = place.offset.layout.type;
    if (partCount(m, type) > 0)
      return b.generate(type, [&](uint32_t i) { return load(b, partOf(b, place, i), flags); });
    return b.bitcast(
        type, b.generate(bitsType(type), [&](uint32_t i) { return withFlags(b.load(wordAt(b, place, i)), flags); }));
  }

  void store(Builder& b, const Place& place, Id value, Flags flags) {
    Id type = place.offset.layout.type;
    for (uint32_t i = 0; i < partCount(m, type); ++i) store(b, partOf(b, place, i), b.extract(value, i), flags);
    for (uint32_t i = 0; partCount(m, type) == 0 && i < componentCount(m, bitsType(type)); ++i) {
      Id word = wordAt(b, place, i);
      withFlags(b.store(word, b.extract(b.bitcast(bitsType(type), value), i)), flags);
    }
  }

  Id atomic(Builder& b, Id id) {
    Inst& inst = m[id];
    Id type = storedType(m, inst.operand(0));
    if (!isInteger(m, type) || bitWidth(m, type) != 32)
      failAt(m, id, "this atomic operation in a block with this layout cannot be written in GLSL");
    std::vector<Id> operands{wordAt(b, placeOf(b, inst.operand(0)))};
    for (Id operand : inst.operands().subspan(1)) operands.push_back(b.bitcast(uintType(m), operand));
    Id result = b.emit(inst.op, inst.op == Op::AtomicStore ? Id{} : uintType(m), operands);
    return inst.op == Op::AtomicStore ? erased(m, id) : b.bitcast(inst.type, result);
  }

  Id length(Builder& b, Id id) {
    Place array = partOf(b, placeOf(b, m[id].operand(0)), m[id].literal(0));
    AccessPath path = accessPath(m, array.words);
    Id block = b.chain(path.root, Ids(path.indices).first(path.indices.size() - 1));
    Id words = b.emit(Op::ArrayLength, uintType(m), {block}, {0});
    Id start = totalOffset(b, array.offset, uintType(m));
    Id end = b.apply(Op::UMax, {b.apply(Op::IMul, {words, uintConstant(m, kWordBytes)}), start});
    Id stride = uintConstant(m, arrayStride(m, array.offset.layout.type));
    return b.bitcast(m.typeOf(id), b.apply(Op::UDiv, {b.apply(Op::ISub, {end, start}), stride}));
  }

  Id redirect(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (std::ranges::none_of(inst.operands(), [&](Id operand) { return bool(raws_.get(rootOf(m, operand))); }))
      return {};
    Flags flags = inst.has(Flag::Volatile) ? Flag::Volatile : Flags();
    switch (inst.op) {
      case Op::AccessChain: chains_.push_back(id); return {};
      case Op::Load: return load(b, placeOf(b, inst.operand(0)), flags);
      case Op::Store: store(b, placeOf(b, inst.operand(0)), inst.operand(1), flags); return erased(m, id);
      case Op::ArrayLength: return length(b, id);
      case Op::Modf:
      case Op::Frexp: return lowerSplitFloat(b, id);
      case Op::CopyObject: return inst.operand(0);
      default:
        if (!isAtomic(inst.op))
          failAt(m, id, "Op{} on a block with this layout cannot be written in GLSL", spv::nameOf(inst.op));
        return atomic(b, id);
    }
  }

  Module& m;
  IdMap<Id> raws_;  // by the block that it replaces
  std::vector<Id> chains_;
};

}  // namespace

IdMap<BlockLayout> lowerUndeclarableBlocks(Module& m, const Prelude& prelude, bool uniformsArePlain) {
  IdMap<BlockLayout> layouts;
  std::vector<Id> misfits;
  for (Id global : m.globals) {
    if (!isBufferBlock(m, global) || (uniformsArePlain && storageAt(m, global) != StorageClass::StorageBuffer))
      continue;
    auto layout = chooseLayout(m, innermostElement(m, storedType(m, global)), storageAt(m, global), prelude);
    layout ? void(layouts[global] = *layout) : misfits.push_back(global);
  }
  if (misfits.empty()) return layouts;
  RawBlocks raw(m);
  for (Id block : misfits)
    layouts[raw.add(block)] = {storageAt(m, block) == StorageClass::StorageBuffer ? Packing::Std430 : Packing::Std140};
  raw.rewriteAccesses();
  return layouts;
}

}  // namespace sheen::glsl
