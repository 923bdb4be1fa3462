#include "emit/hlsl/raw_buffers.h"

#include "emit/hlsl/operations.h"
#include "emit/hlsl/registers.h"
#include "emit/lower/arithmetic.h"
#include "emit/lower/barriers.h"
#include "emit/lower/pointers.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using spv::Decoration;
using spv::StorageClass;

// A value is read or written a vector at a time, so its size is the size of the code.
constexpr uint64_t kLargestCopy = 65536;
constexpr size_t kLargestSearch = 32;

constexpr std::string_view kLoads[] = {"$0.Load($1)", "$0.Load2($1)", "$0.Load3($1)", "$0.Load4($1)"};
constexpr std::string_view kStores[] = {"$0.Store($1, $2)", "$0.Store2($1, $2)", "$0.Store3($1, $2)",
                                        "$0.Store4($1, $2)"};

Id withBlock(Module& m, Id type, Id block) {
  return isArray(m, type) ? withElement(m, type, withBlock(m, partType(m, type), block)) : block;
}

void replaceBlock(Module& m, Id variable, Id block) {
  m[variable].type = pointerType(m, storageAt(m, variable), withBlock(m, storedType(m, variable), block));
}

Id blockOfRows(Module& m, Id block) {
  uint64_t rows = roundUp(extentOf(m, {block}, kMostRows * kRowBytes), kRowBytes) / kRowBytes;
  Id row = vectorType(m, uintType(m), 4);
  Id member = newMember(m, arrayType(m, row, uint32_t(std::clamp<uint64_t>(rows, 1, kMostRows)), kRowBytes), "rows");
  decorate(m, member, Decoration::Offset, 0);
  return newStruct(m, {member}, m.nameOf(block));
}

// Members are named after the instance too, where there is one: ubo_model.
Id ownBlock(Module& m, Id variable) {
  Id block = storedType(m, variable);
  std::vector<Id> copies = members(m, block).copy();
  std::string name;
  for (Id& member : copies) {
    member = m.duplicate(member);
    if (m[variable].name && m[member].name)
      m[member].name = m.strings.intern(name.assign(m.nameOf(variable)).append("_").append(m.nameOf(member)));
  }
  return newStruct(m, copies, m.nameOf(block));
}

class RawAccess {
 public:
  RawAccess(Module& module, Requirements& needs) : m(module), needs_(needs) {}

  void add(Id variable, Id newBlock) {
    originalTypes_[variable] = storedType(m, variable);
    replaceBlock(m, variable, newBlock);
    isNeeded_ = true;
  }

  void run() {
    if (!isNeeded_) return;
    rewriteModule(m, [&](Builder& b, Id id) { return lower(b, id); });
    for (Id chain : chains_) m.unlink(chain);
  }

 private:
  struct Place {
    Id buffer;
    ByteOffset offset;
  };

  bool isRaw(Id address) const { return bool(originalTypes_.get(rootOf(m, address))); }

  // What this adds refers to the retyped variables, and must not be lowered again.
  Id lower(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (isLowered_.get(id) || inst.operandCount() == 0) return {};
    if (inst.op == Op::Modf || inst.op == Op::Frexp) return isRaw(inst.operand(1)) ? lowerSplitFloat(b, id) : Id{};
    if (std::none_of(inst.operands().begin(), inst.operands().end(), [&](Id operand) { return isRaw(operand); }))
      return {};
    if (inst.op == Op::CopyObject) return inst.operand(0);
    if (inst.op == Op::AccessChain) {
      chains_.push_back(id);
      return {};
    }
    culprit_ = id;
    uint32_t firstNew = m.idBound();
    Id result = lowerAccess(b, id);
    for (uint32_t index = firstNew; index < m.idBound(); ++index) isLowered_[Id{index}] = true;
    return result;
  }

  Id lowerAccess(Builder& b, Id id) {
    const Inst& inst = m[id];
    if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::ArrayLength && !isAtomic(inst.op))
      refuse(m, id, "a variable pointer");
    Place place = locate(b, inst.operand(0));
    if (inst.op == Op::ArrayLength) return arrayLength(b, partOf(place, inst.literal(0)), inst.type);
    if (extentOf(m, place.offset.layout, kLargestCopy + 1) > kLargestCopy)
      refuse(m, id, "a copy of over 64 KiB, or of an array of unknown length, to or from a buffer");
    if (inst.op == Op::Load || (inst.op == Op::AtomicLoad && isReadOnlyBuffer(m, rootOf(m, place.buffer))))
      return load(b, place);
    if (inst.op != Op::Store) {
      fenceAtomic(b, id);
      return lowerAtomic(b, id, {place.buffer, address(b, place)}, needs_);
    }
    store(b, place, inst.operand(1));
    return erased(m, id);
  }

  Place locate(Builder& b, Id pointer) {
    auto [root, indices] = accessPath(m, pointer);
    Id type = originalTypes_[root];
    size_t depth = 0;
    for (; isArray(m, type); ++depth) type = partType(m, type);
    if (depth > indices.size()) refuse(m, culprit_, "a copy of a whole array of buffers");
    Place place{b.chain(root, {indices.data(), depth}), {.layout = {type}}};
    for (size_t i = depth; i < indices.size(); ++i) descend(b, place.offset, indices[i], uintType(m));
    return place;
  }

  Place partOf(Place place, uint32_t index) const {
    place.offset.constant += partOffset(m, place.offset.layout, index);
    place.offset.layout = partLayout(m, place.offset.layout, index);
    return place;
  }

  Id address(Builder& b, const Place& place) { return totalOffset(b, place.offset, uintType(m)); }
  bool isUniform(const Place& place) const { return storageAt(m, place.buffer) != StorageClass::StorageBuffer; }

  // How many words one access can move the value in, or 0.
  uint32_t wordCount(const Place& place) const {
    Layout layout = place.offset.layout;
    if (isAggregate(m, layout.type) || isMatrix(m, layout.type)) return 0;
    if (isPointer(m, layout.type)) refuse(m, culprit_, "a buffer device address");
    if (scalarBytes(m, layout.type) == 1) refuse(m, culprit_, "an 8-bit type");
    uint32_t bytes = scalarBytes(m, layout.type) * componentCount(m, layout.type);
    bool isScattered = isVector(m, layout.type) && layout.rowMajor;
    return isScattered || bytes > kRowBytes || scalarBytes(m, layout.type) < 4 ? 0 : bytes / 4;
  }

  Id uniformWord(Builder& b, Id buffer, Id byte) {
    Id row = b.apply(Op::UDiv, {byte, uintConstant(m, kRowBytes)});
    Id word = b.apply(Op::UMod, {b.apply(Op::UDiv, {byte, uintConstant(m, 4)}), uintConstant(m, 4)});
    return b.load(b.chain(buffer, {intConstant(m, 0), row, word}));
  }

  Id loadWords(Builder& b, Place place, uint32_t count) {
    Id words = vectorType(m, uintType(m), count);
    if (!isUniform(place)) return b.intrinsic(kLoads[count - 1], words, {place.buffer, address(b, place)}, Op::Load);
    auto first = uint32_t(place.offset.constant / 4);
    if (!place.offset.variable && first % 4 + count <= 4)
      return b.slice(b.load(b.chain(place.buffer, {intConstant(m, 0), uintConstant(m, first / 4)})), first % 4, count);
    return b.generate(words, [&](uint32_t) {
      Id word = uniformWord(b, place.buffer, address(b, place));
      place.offset.constant += 4;
      return word;
    });
  }

  Id loadHalfWord(Builder& b, const Place& place) {
    Id type = place.offset.layout.type;
    Id byte = address(b, place);
    if (!isUniform(place)) return b.intrinsic("$0.Load<$T>($1)", type, {place.buffer, byte}, Op::Load);
    Id shift = b.apply(Op::IMul, {b.apply(Op::UMod, {byte, uintConstant(m, 4)}), uintConstant(m, 8)});
    Id word = b.apply(Op::ShiftRightLogical, {uniformWord(b, place.buffer, byte), shift});
    return b.bitcast(type, b.convert(integerType(m, 16, false), word));
  }

  Id load(Builder& b, const Place& place) {
    Id type = place.offset.layout.type;
    if (uint32_t count = wordCount(place)) return b.bitcast(type, loadWords(b, place, count));
    if (isScalar(m, type)) return loadHalfWord(b, place);
    return b.generate(type, [&](uint32_t i) { return load(b, partOf(place, i)); });
  }

  // Whether the value's expression, which stops at whatever has a name, could read the buffer.
  bool mayRead(Id value, Id buffer, size_t& budget) const {
    const Inst& inst = m[value];
    if (value == buffer) return true;
    if (!inst.parent || inst.name || inst.op == Op::Block) return false;
    if (inst.op == Op::FunctionCall || --budget == 0) return true;
    return std::ranges::any_of(inst.operands(), [&](Id operand) { return mayRead(operand, buffer, budget); });
  }

  void store(Builder& b, const Place& place, Id value) {
    Id type = place.offset.layout.type;
    if (uint32_t count = wordCount(place)) {
      Id words = b.bitcast(vectorType(m, uintType(m), count), value);
      // glslang works the value out again after it has stored each word.
      if (size_t budget = kLargestSearch; count > 1 && mayRead(value, rootOf(m, place.buffer), budget)) {
        words = b.emit(Op::CopyObject, m.typeOf(words), {words});
        m[words].flags.add(Flag::Pinned);
      }
      b.intrinsic(kStores[count - 1], {}, {place.buffer, address(b, place), words}, Op::Store);
    } else if (isScalar(m, type)) {
      b.intrinsic(kStores[0], {}, {place.buffer, address(b, place), value}, Op::Store);
    } else {
      for (uint32_t i = 0; i < partCount(m, type); ++i) store(b, partOf(place, i), b.extract(value, i));
    }
  }

  Id arrayLength(Builder& b, const Place& array, Id type) {
    if (isUniform(array)) refuse(m, culprit_, "the length of an unsized array in a uniform block");
    Id size = b.variable(uintType(m), m.strings.intern("bufferSize"));
    b.intrinsic("$0.GetDimensions($1)", {}, {array.buffer, size}, Op::Modf);
    Id bytes = b.apply(Op::ISub, {b.load(size), address(b, array)});
    return b.convert(type, b.apply(Op::UDiv, {bytes, uintConstant(m, partStride(m, array.offset.layout))}));
  }

  Module& m;
  Requirements& needs_;
  IdMap<Id> originalTypes_;
  IdMap<bool> isLowered_;
  std::vector<Id> chains_;
  Id culprit_;
  bool isNeeded_ = false;
};

// What held for every member must outlive the block.
void hoistMemoryQualifiers(Module& m, Id variable, Id block) {
  if (isReadOnlyBuffer(m, variable)) decorate(m, variable, Decoration::NonWritable);
  for (Id member : members(m, block)) {
    if (hasDecoration(m, member, Decoration::Coherent) || hasDecoration(m, member, Decoration::Volatile))
      decorate(m, variable, Decoration::Coherent);
  }
}

}  // namespace

void refusePhysicalPointers(const Module& m) {
  if (m.header.addressing == spv::AddressingModel::Logical) return;
  forEachInstruction(m, [&](Id id) {
    if (isPhysicalPointer(m, m.typeOf(id))) refuse(m, id, "a buffer device address");
  });
}

Padding lowerBuffers(Module& m, Requirements& needs) {
  Padding padding;
  RawAccess raw(m, needs);
  for (Id global : m.globals) {
    if (m[global].op != Op::Variable) continue;
    StorageClass storage = storageAt(m, global);
    Id block = innermostElement(m, storedType(m, global));
    if (storage == StorageClass::StorageBuffer) {
      if (!m[global].name) m[global].name = m[block].name;
      hoistMemoryQualifiers(m, global, block);
      raw.add(global, uintType(m));
    } else if (storage == StorageClass::Uniform || storage == StorageClass::PushConstant) {
      if (extentOf(m, {block}, 1) > uint64_t{kMostRows} * kRowBytes)
        refuse(m, global, "a uniform block of over 64 KiB");
      if (!fitsConstantBuffer(m, global, padding)) raw.add(global, blockOfRows(m, block));
      if (isStruct(m, storedType(m, global))) replaceBlock(m, global, ownBlock(m, global));
    }
  }
  raw.run();
  return padding;
}

}  // namespace sheen::hlsl
