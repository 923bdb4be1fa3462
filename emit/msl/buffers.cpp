#include "emit/msl/buffers.h"

#include "emit/lower/barriers.h"
#include "emit/msl/stored_types.h"
#include "emit/msl/syntax.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

using spv::StorageClass;

// A copy that must convert is spelled out part by part.
constexpr uint32_t kMostCopiedParts = 16384;

constexpr std::string_view kAddressedComponent = "(($T)&$0)[$1]";

struct Place {
  Id address;
  const StoredType* stored = nullptr;  // none for a component
  Id column;                           // chosen from a transposed matrix, where it is no one place
};

Id componentPlace(Builder& b, Id vectorAddress, Id index, std::string_view spelling) {
  Module& m = b.m;
  Id type = pointerType(m, storageAt(m, vectorAddress), partType(m, storedType(m, vectorAddress)));
  return b.intrinsic(spelling, type, {vectorAddress, index});
}

// A buffer without a name is named after its block: `Lights` gives `lights`. If the two are alike, the block gives way.
void nameBuffer(Module& m, Id variable, Id block) {
  if (!m[block].name) return;
  std::string name(m.nameOf(block));
  size_t capitals = std::min(name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), name.size());
  for (char& letter : std::span(name).first(capitals)) letter += 'a' - 'A';
  if (!m[variable].name) m[variable].name = m.strings.intern(name);
  if (m[variable].name == m[block].name) m[block].name = m.strings.intern(std::string(m.nameOf(block)) + "_block");
}

class BufferLowering {
 public:
  explicit BufferLowering(Module& module) : m(module), b(module), types_(module) {}

  void run() {
    bool hasWork = m.mayHave(Op::Dereference);
    for (Id global : m.globals) hasWork |= isBuffer(m, global) && retype(global);
    if (!hasWork) return;
    for (Id function : m.functions) {
      forEachInstruction(m, function, [&](Id id) { lower(id); });
      m.resolveFunction(function);
    }
  }

 private:
  struct Buffer {
    const StoredType* stored = nullptr;
    bool isArray = false;
    bool isVolatile = false;

    bool needsLowering() const { return stored && (!stored->isPlain || isArray || isVolatile); }
  };

  bool isVolatile(Id id) const {
    return hasDecoration(m, id, spv::Decoration::Coherent) || hasDecoration(m, id, spv::Decoration::Volatile);
  }

  bool hasVolatileMember(Id type) const {
    return isStruct(m, type) && std::ranges::any_of(members(m, type), [&](Id member) { return isVolatile(member); });
  }

  bool retype(Id variable) {
    Id type = storedType(m, variable);
    Id block = innermostElement(m, type);
    if (type != block && partType(m, type) != block)
      failAt(m, variable, "an array of arrays of buffers cannot be written in MSL");
    if (appliesThroughout(m, variable, spv::Decoration::NonWritable))
      decorate(m, variable, spv::Decoration::NonWritable);
    nameBuffer(m, variable, block);
    const StoredType& stored = types_.of(block);
    m[variable].type =
        pointerType(m, storageAt(m, variable), type == block ? stored.type : withElement(m, type, stored.type));
    bool isShared = storageAt(m, variable) == StorageClass::StorageBuffer;
    buffers_[variable] = {&stored, type != block, isShared && (isVolatile(variable) || hasVolatileMember(block))};
    return buffers_[variable].needsLowering();
  }

  Id addressOf(Id type, Id within) { return pointerType(m, storageAt(m, within), type); }
  Id number(uint32_t index) { return intConstant(m, int32_t(index)); }

  uint32_t naturalAlignment(Id type) {
    if (isAggregate(m, type)) return 4 * widestScalarBytes(m, type);
    return types_.of(isMatrix(m, type) ? partType(m, type) : type).alignment;
  }

  // Memory behind a pointer is only as aligned as the access says.
  Place dereference(Id pointer, const Inst& access) {
    Id accessed = storedType(m, access.operand(0));
    bool saysAlignment = access.literalCount() > 1 && (access.literal(0) & spv::MemoryAccess::Aligned) != 0;
    bool isUnderAligned = saysAlignment && access.literal(1) < naturalAlignment(accessed);
    const StoredType& stored = types_.of(storedType(m, pointer),
                                         isUnderAligned ? std::max(1U, access.literal(1)) : StoredTypes::kAnyAlignment);
    Id type = pointerType(m, StorageClass::StorageBuffer, stored.type);
    return {b.intrinsic(stored.type == stored.logical ? "*$0" : "*($T)$0", type, {pointer}), &stored};
  }

  Place locate(const Inst& access) {
    auto [root, indices] = accessPath(m, access.operand(0));
    Buffer buffer = buffers_.get(root);
    Place place = buffer.stored ? Place{root, buffer.stored} : dereference(m[root].operand(0), access);
    isVolatile_ =
        storageAt(m, place.address) == StorageClass::StorageBuffer &&
        (access.has(Flag::Volatile) || (buffer.stored ? buffer.isVolatile : hasVolatileMember(storedType(m, root))));
    if (buffer.isArray) {
      if (indices.empty()) failAt(m, root, "an array of buffers as one value cannot be written in MSL");
      place.address = b.intrinsic("*$0[$1]", addressOf(buffer.stored->type, root), {root, indices[0]});
    }
    for (Id index : Ids(indices).subspan(buffer.isArray ? 1 : 0)) place = partOf(place, index);
    return place;
  }

  Place storedPart(const Place& whole, Id index) {
    const StoredType& stored = *whole.stored;
    bool isMember = isStruct(m, stored.logical);
    StoredType::Part part = stored.parts[isMember ? m[index].literal(0) : 0];
    Id address = b.chain(whole.address, {isMember ? number(part.member) : index});
    if (part.isWrapped) address = b.partAddress(address, 0);
    if (part.isOverlaid) address = b.intrinsic("*($T)&$0", addressOf(part.stored->type, address), {address});
    return {address, part.stored};
  }

  Place partOf(const Place& whole, Id index) {
    if (whole.column) return partOf(storedPart(whole, index), whole.column);
    if (whole.stored->isTransposed) return {whole.address, whole.stored, index};
    if (!isVector(m, whole.stored->logical)) return storedPart(whole, index);
    if (!isVolatile_ && !isPackedVector(m, whole.stored->type)) return {b.chain(whole.address, {index})};
    if (isVolatile_) return {componentPlace(b, whole.address, index, "((volatile $T)&$0)[$1]")};
    return {componentPlace(b, whole.address, index, m[access_].op == Op::Load ? "$0[$1]" : kAddressedComponent)};
  }

  bool isOneAccess(const Place& place, Id type) const {
    if (!place.stored) return true;
    return place.stored->isPlain && (!isVolatile_ || (!isAggregate(m, type) && !isMatrix(m, type)));
  }

  bool isPacked(const Place& place) const { return isPackedVector(m, place.stored->type); }
  bool isNativeTranspose(const Place& place) const {
    return !isVolatile_ && !place.column && isMatrix(m, place.stored->type);
  }

  Id accessed(const Place& place) {
    bool needsCast = isVolatile_ && place.stored && !isPointer(m, storedType(m, place.address));
    return needsCast ? b.intrinsic("*(volatile $T)&$0", m.typeOf(place.address), {place.address}) : place.address;
  }

  void countParts(Id type) {
    copiedParts_ += partCount(m, type);
    if ((isArray(m, type) && partCount(m, type) == 0) || copiedParts_ > kMostCopiedParts) {
      failAt(m, access_,
             "a copy of a padded array that has no fixed length, or over {} parts, cannot be written in MSL",
             kMostCopiedParts);
    }
  }

  Id load(const Place& place, Id type) {
    if (isOneAccess(place, type)) {
      Id value = b.load(accessed(place));
      m[value].flags = m[access_].flags;
      return value;
    }
    if (isPacked(place)) return b.intrinsic("$T($0)", type, {b.load(accessed(place))});
    if (isNativeTranspose(place)) return b.make(Op::Transpose, type, {b.load(place.address)});
    countParts(type);
    return b.generate(type, [&](uint32_t i) { return load(partOf(place, number(i)), partType(m, type, i)); });
  }

  void store(const Place& place, Id value) {
    Id type = m.typeOf(value);
    if (isOneAccess(place, type) || isPacked(place)) {
      b.store(accessed(place), value);
    } else if (isNativeTranspose(place)) {
      b.store(place.address, b.make(Op::Transpose, place.stored->type, {value}));
    } else {
      countParts(type);
      for (uint32_t i = 0; i < partCount(m, type); ++i) {
        Id part = b.extract(value, i);
        store(partOf(place, number(i)), part);
      }
    }
  }

  // Chains are taken out, and built again in stored types at each access.
  void lower(Id id) {
    Inst& inst = m[id];
    m.resolveOperands(inst);
    if (inst.op == Op::Dereference) return m.unlink(id);
    if (inst.op != Op::AccessChain && inst.op != Op::Load && inst.op != Op::Store && !isAtomic(inst.op)) return;
    Id root = rootOf(m, inst.operand(0));
    if (!buffers_.get(root).needsLowering() && m[root].op != Op::Dereference) return;
    if (inst.op == Op::AccessChain) return m.unlink(id);

    b.before(id);
    access_ = id;
    copiedParts_ = 0;
    Place place = locate(inst);
    if (inst.op == Op::Load) return m.replace(id, load(place, inst.type));
    if (inst.op == Op::Store) {
      store(place, inst.operand(1));
      return m.unlink(id);
    }
    inst.operands()[0] = place.address;
  }

  Module& m;
  Builder b;
  StoredTypes types_;
  IdMap<Buffer> buffers_;
  // Of the access that is being lowered.
  Id access_;
  bool isVolatile_ = false;
  uint32_t copiedParts_ = 0;
};

}  // namespace

bool isBuffer(const Module& m, Id global) {
  if (m[global].op != Op::Variable) return false;
  StorageClass storage = storageAt(m, global);
  return storage == StorageClass::Uniform || storage == StorageClass::StorageBuffer ||
         storage == StorageClass::PushConstant;
}

void lowerBuffers(Module& m) { BufferLowering(m).run(); }

bool isVectorComponent(const Module& m, Id address) {
  const Inst& chain = m[address];
  if (chain.op != Op::AccessChain || chain.operandCount() < 2) return false;
  Id type = storedType(m, chain.operand(0));
  for (Id index : chain.operands().subspan(1, chain.operandCount() - 2)) type = indexedType(m, type, index);
  return isVector(m, type);
}

Id addressable(Builder& b, Id address) {
  if (!isVectorComponent(b.m, address)) return address;
  Ids chain = b.m[address].operands();
  return componentPlace(b, b.chain(chain[0], chain.subspan(1, chain.size() - 2)), chain.back(), kAddressedComponent);
}

}  // namespace sheen::msl
