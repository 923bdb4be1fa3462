#include "emit/hlsl/fxc.h"
#include "ir/analysis/memory.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

class IndexedStore {
 public:
  IndexedStore(Builder& builder, Id store)
      : m(builder.m),
        b(builder),
        value_(m[store].operand(1)),
        isShared_(storageAt(m, m[store].operand(0)) == spv::StorageClass::Workgroup) {}

  // The first of `indices` that FXC cannot store through, or their number.
  size_t findObstacle(Id address, Ids indices) const {
    Id type = storedType(m, address);
    bool isInStruct = false;
    for (size_t i = 0; i < indices.size(); type = indexedType(m, type, indices[i++])) {
      if (m[indices[i]].parent && (!isArray(m, type) || (isInStruct && !isShared_))) return i;
      isInStruct |= isStruct(m, type);
    }
    return indices.size();
  }

  // `condition` may be none.
  void store(Id address, Ids indices, Id condition) {
    size_t at = findObstacle(address, indices);
    Id whole = b.chain(address, indices.first(at));
    if (at == indices.size()) return storeIf(whole, condition);
    Id type = storedType(m, whole);
    if (isArray(m, type)) {
      Id copy = b.variable(type, m.strings.intern("copy"));
      b.store(copy, b.load(whole));
      store(copy, indices.subspan(at), condition);
      b.store(whole, b.load(copy));
      return;
    }
    for (uint32_t i = 0; i < partCount(m, type); ++i) {
      Id isThis = b.compare(Op::IEqual, indices[at], constantFromBits(m, m.typeOf(indices[at]), i));
      store(b.partAddress(whole, i), indices.subspan(at + 1),
            condition ? b.apply(Op::LogicalAnd, {condition, isThis}) : isThis);
    }
  }

 private:
  // Another thread may be writing the other parts of what is shared.
  void storeIf(Id address, Id condition) {
    if (condition && isShared_) {
      m[b.intrinsic("if ($0) $1 = $2", {}, {condition, address, value_}, Op::Store)].flags.add(Flag::Pinned);
    } else {
      b.store(address, condition ? b.select(condition, value_, b.load(address)) : value_);
    }
  }

  Module& m;
  Builder& b;
  Id value_;
  bool isShared_;
};

}  // namespace

void expandIndexedStores(Module& m) {
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    if (m[id].op != Op::Store || m[m[id].operand(0)].op != Op::AccessChain) return {};
    auto [root, indices] = accessPath(m, m[id].operand(0));
    IndexedStore indexed(b, id);
    if (indexed.findObstacle(root, indices) == indices.size()) return {};
    indexed.store(root, indices, {});
    return erased(m, id);
  });
}

}  // namespace sheen::hlsl
