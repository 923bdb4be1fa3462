#include "emit/lower/pointers.h"

#include "emit/lower/barriers.h"
#include "emit/lower/composites.h"
#include "ir/analysis/memory.h"
#include "ir/edit/rewrite.h"
#include "ir/error.h"
#include "ir/scalars.h"

namespace sheen {
namespace {

// Indices count as signed.
void addScaled(Builder& b, ByteOffset& offset, Id index, uint32_t stride, Id type) {
  Module& m = b.m;
  if (m[index].op == Op::Constant) {
    offset.constant += uint64_t(scalars::signExtend(constantBits(m, index), bitWidth(m, m.typeOf(index)))) * stride;
    return;
  }
  if (bitWidth(m, m.typeOf(index)) < bitWidth(m, type))
    index = b.bitcast(withSignedness(m, m.typeOf(index), true), index);
  Id term = b.apply(Op::IMul, {b.convert(type, index), constantFromBits(m, type, stride)});
  offset.variable = offset.variable ? b.apply(Op::IAdd, {offset.variable, term}) : term;
}

Id addressType(Module& m) { return integerType(m, 64, false); }

Id pointerAt(Builder& b, Id type, Id base, const ByteOffset& offset) {
  Id integer = addressType(b.m);
  Id address = b.make(Op::ConvertPtrToU, integer, {base});
  return b.make(Op::ConvertUToPtr, type, {b.apply(Op::IAdd, {address, totalOffset(b, offset, integer)})});
}

Id asValue(Builder& b, Id place) {
  Module& m = b.m;
  auto [root, indices] = accessPath(m, place);
  Id base = m[root].operand(0);
  ByteOffset offset{.layout = {storedType(m, base)}};
  for (Id index : indices) descend(b, offset, index, addressType(m));
  return pointerAt(b, m.typeOf(place), base, offset);
}

Id lowerPointerUse(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  bool isAccess = inst.op == Op::Load || inst.op == Op::Store || inst.op == Op::AccessChain || isAtomic(inst.op);
  for (bool isAddress = isAccess; Id & operand : inst.operands()) {
    bool isPlace = m[operand].op == Op::AccessChain || m[operand].op == Op::Dereference;
    if (std::exchange(isAddress, false) != isPlace && isPhysicalPointer(m, m.typeOf(operand)) &&
        m[operand].op != Op::Function) {
      operand = isPlace ? asValue(b, operand) : b.emit(Op::Dereference, m.typeOf(operand), {operand});
    }
  }
  if (inst.op != Op::PtrAccessChain) return {};
  Id base = inst.operand(0);
  if (!isPhysicalPointer(m, inst.type)) failAt(m, id, "variable pointers cannot be written as text");
  ByteOffset offset;
  addScaled(b, offset, inst.operand(1), arrayStride(m, m.typeOf(base)), addressType(m));
  return b.chain(pointerAt(b, m.typeOf(base), base, offset), inst.operands().subspan(2));
}

}  // namespace

void descend(Builder& b, ByteOffset& offset, Id index, Id type) {
  Module& m = b.m;
  uint32_t member = isStruct(m, offset.layout.type) ? m[index].literal(0) : 0;
  if (isStruct(m, offset.layout.type)) {
    offset.constant += partOffset(m, offset.layout, member);
  } else {
    addScaled(b, offset, index, partStride(m, offset.layout), type);
  }
  offset.layout = partLayout(m, offset.layout, member);
}

Id totalOffset(Builder& b, const ByteOffset& offset, Id type) {
  Id constant = constantFromBits(b.m, type, offset.constant);
  return offset.variable ? b.apply(Op::IAdd, {offset.variable, constant}) : constant;
}

void lowerPhysicalPointers(Module& m) {
  if (m.header.addressing != spv::AddressingModel::Logical) rewriteModule(m, lowerPointerUse);
}

Id followRetypedVariable(Builder& b, Id id) {
  Module& m = b.m;
  Inst& inst = m[id];
  Id type = storedType(m, inst.operand(0));
  if (inst.op == Op::AccessChain) {
    for (Id index : inst.operands().subspan(1)) type = indexedType(m, type, index);
    inst.type = pointerType(m, storageAt(m, inst.operand(0)), type);
  } else if (inst.op == Op::Store) {
    inst.operands()[1] = copyByParts(b, type, inst.operand(1));
  } else if (holdsHandle(m, type)) {
    inst.type = type;
  } else if (type != inst.type) {
    Id load = b.load(inst.operand(0));
    m[load].flags = inst.flags;
    return copyByParts(b, inst.type, load);
  }
  return {};
}

}  // namespace sheen
