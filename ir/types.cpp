#include "ir/types.h"

#include "ir/constants.h"

namespace sheen {

Id arrayType(Module& m, Id element, uint32_t length, uint32_t stride) {
  return m.intern(Op::TypeArray, {}, {element, uintConstant(m, length)}, {stride});
}

Id withElement(Module& m, Id array, Id element) {
  const Inst& old = m[array];
  if (old.op == Op::TypeRuntimeArray) return m.intern(old.op, {}, {element}, old.literals());
  return m.intern(old.op, {}, {element, old.operand(1)}, old.literals());
}

Id newMember(Module& m, Id type, std::string_view name) {
  Id member = m.create(Op::Member, type);
  m[member].name = m.strings.intern(name);
  return member;
}

Id newStruct(Module& m, Ids members, std::string_view name) {
  Id structure = m.create(Op::TypeStruct);
  m[structure].name = m.strings.intern(name);
  setMembers(m, structure, members);
  return structure;
}

void setMembers(Module& m, Id structure, Ids members) {
  m[structure].flags.remove(Flag::HoldsHandle);
  for (Id member : members) {
    if (holdsHandle(m, m.typeOf(member))) m[structure].flags.add(Flag::HoldsHandle);
  }
  m.setOperands(structure, members);
}

Id withScalar(Module& m, Id type, Id scalar) {
  if (isMatrix(m, type)) return matrixType(m, vectorType(m, scalar, rowCount(m, type)), columnCount(m, type));
  return vectorType(m, scalar, componentCount(m, type));
}

Id withSignedness(Module& m, Id type, bool wantSigned) {
  if (isSigned(m, type) == wantSigned) return type;
  return withScalar(m, type, integerType(m, bitWidth(m, type), wantSigned));
}

uint32_t partCount(const Module& m, Id type) {
  const Inst& inst = m[type];
  switch (inst.op) {
    case Op::TypeVector:
    case Op::TypeMatrix: return inst.literal(0);
    case Op::TypeStruct: return uint32_t(inst.operandCount());
    case Op::TypeArray: return m[inst.operand(1)].op == Op::Constant ? m[inst.operand(1)].literal(0) : 0;
    default: return 0;
  }
}

Id indexedType(const Module& m, Id type, Id index) {
  return partType(m, type, isStruct(m, type) ? m[index].literal(0) : 0);
}

}  // namespace sheen
