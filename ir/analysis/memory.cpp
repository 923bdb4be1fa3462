#include "ir/analysis/memory.h"

#include "ir/constants.h"
#include "ir/decorations.h"

namespace sheen {

AccessPath accessPath(const Module& m, Id address) {
  AccessPath path{address, {}};
  for (; m[path.root].op == Op::AccessChain; path.root = m[path.root].operand(0)) {
    Ids indices = m[path.root].operands().subspan(1);
    path.indices.insert(path.indices.begin(), indices.begin(), indices.end());
  }
  return path;
}

bool hasKnownIndices(const Module& m, const Inst& chain) {
  Id type = storedType(m, chain.operand(0));
  for (Id index : chain.operands().subspan(1)) {
    if (m[index].op != Op::Constant || constantBits(m, index) >= partCount(m, type)) return false;
    type = indexedType(m, type, index);
  }
  return true;
}

bool isReadOnly(const Module& m, Id address) {
  switch (storageAt(m, address)) {
    case spv::StorageClass::Uniform:
    case spv::StorageClass::UniformConstant:
    case spv::StorageClass::PushConstant: return true;
    case spv::StorageClass::Input: {
      Id root = rootOf(m, address);
      return builtInOf(m, root) != spv::BuiltIn::HelperInvocation && !hasDecoration(m, root, spv::Decoration::Volatile);
    }
    default: return false;
  }
}

}  // namespace sheen
