// Making types and asking about them. Every function here takes a type, not a value.
#pragma once

#include "ir/module.h"

namespace sheen {

// The longest vector that sheen takes.
constexpr uint32_t kMaxComponents = 4;

inline Id voidType(Module& m) { return m.intern(Op::TypeVoid); }
inline Id boolType(Module& m) { return m.intern(Op::TypeBool); }
inline Id floatType(Module& m, uint32_t width = 32) { return m.intern(Op::TypeFloat, {}, {}, {width}); }
inline Id integerType(Module& m, uint32_t width, bool isSigned) {
  return m.intern(Op::TypeInt, {}, {}, {width, isSigned ? 1U : 0U});
}
inline Id intType(Module& m) { return integerType(m, 32, true); }
inline Id uintType(Module& m) { return integerType(m, 32, false); }
// A vector of one is the scalar.
inline Id vectorType(Module& m, Id scalar, uint32_t count) {
  return count == 1 ? scalar : m.intern(Op::TypeVector, {}, {scalar}, {count});
}
inline Id matrixType(Module& m, Id column, uint32_t columns) {
  return m.intern(Op::TypeMatrix, {}, {column}, {columns});
}
inline Id pointerType(Module& m, spv::StorageClass storage, Id pointee) {
  return m.intern(Op::TypePointer, {}, {pointee}, {uint32_t(storage), 0});
}
Id arrayType(Module& m, Id element, uint32_t length, uint32_t stride = 0);
// The array type with the same length and stride as `array`.
Id withElement(Module& m, Id array, Id element);
Id newMember(Module& m, Id type, std::string_view name);
Id newStruct(Module& m, Ids members, std::string_view name);
void setMembers(Module& m, Id structure, Ids members);

inline bool isVoid(const Module& m, Id type) { return !type || m[type].op == Op::TypeVoid; }
inline bool isVector(const Module& m, Id type) { return m[type].op == Op::TypeVector; }
inline bool isMatrix(const Module& m, Id type) { return m[type].op == Op::TypeMatrix; }
inline bool isStruct(const Module& m, Id type) { return m[type].op == Op::TypeStruct; }
inline bool isPointer(const Module& m, Id type) { return m[type].op == Op::TypePointer; }
inline bool isArray(const Module& m, Id type) {
  return m[type].op == Op::TypeArray || m[type].op == Op::TypeRuntimeArray;
}
inline bool isAggregate(const Module& m, Id type) { return isStruct(m, type) || isArray(m, type); }
inline bool isScalar(const Module& m, Id type) {
  return m[type].op == Op::TypeBool || m[type].op == Op::TypeInt || m[type].op == Op::TypeFloat;
}
inline bool holdsHandle(const Module& m, Id type) { return m[type].has(Flag::HoldsHandle); }

// The component type of a vector or matrix; any other type is its own.
inline Id scalarOf(const Module& m, Id type) {
  if (isMatrix(m, type)) type = m[type].operand(0);
  return isVector(m, type) ? m[type].operand(0) : type;
}
// These look at the scalar inside a vector or matrix.
inline bool isFloat(const Module& m, Id type) { return m[scalarOf(m, type)].op == Op::TypeFloat; }
inline bool isInteger(const Module& m, Id type) { return m[scalarOf(m, type)].op == Op::TypeInt; }
inline bool isBool(const Module& m, Id type) { return m[scalarOf(m, type)].op == Op::TypeBool; }
inline bool isSigned(const Module& m, Id type) { return isInteger(m, type) && m[scalarOf(m, type)].literal(1) != 0; }
inline uint32_t bitWidth(const Module& m, Id type) {
  const Inst& scalar = m[scalarOf(m, type)];
  return scalar.op == Op::TypeInt || scalar.op == Op::TypeFloat ? scalar.literal(0) : 1;
}

// Of a vector; 1 for anything else.
inline uint32_t componentCount(const Module& m, Id type) { return isVector(m, type) ? m[type].literal(0) : 1; }
inline uint32_t columnCount(const Module& m, Id matrix) { return m[matrix].literal(0); }
inline uint32_t rowCount(const Module& m, Id matrix) { return componentCount(m, m[matrix].operand(0)); }
// The scalar, vector or matrix type of the same shape.
Id withScalar(Module& m, Id type, Id scalar);
Id withSignedness(Module& m, Id type, bool wantSigned);

// Parts are a struct's members, an array's elements, a matrix's columns or a vector's components.
// The count is 0 for anything else, and for an array whose length is not known yet.
uint32_t partCount(const Module& m, Id type);
inline Id partType(const Module& m, Id type, size_t index = 0) {
  return isStruct(m, type) ? m.typeOf(m[type].operand(index)) : m[type].operand(0);
}
// The part that an access chain's index selects.
Id indexedType(const Module& m, Id type, Id index);
inline Ids members(const Module& m, Id structure) { return m[structure].operands(); }
inline uint32_t arrayStride(const Module& m, Id arrayOrPointer) { return m[arrayOrPointer].literals().back(); }
// What is left without any levels of array.
inline Id innermostElement(const Module& m, Id type) {
  while (isArray(m, type)) type = m[type].operand(0);
  return type;
}

inline Id pointee(const Module& m, Id pointer) { return m[pointer].operand(0); }
inline spv::StorageClass storageOf(const Module& m, Id pointer) { return spv::StorageClass(m[pointer].literal(0)); }
inline bool isPhysicalPointer(const Module& m, Id type) {
  return isPointer(m, type) && storageOf(m, type) == spv::StorageClass::PhysicalStorageBuffer;
}
inline bool isLogicalPointer(const Module& m, Id type) { return isPointer(m, type) && !isPhysicalPointer(m, type); }

// The same two questions of a variable or other pointer value.
inline Id storedType(const Module& m, Id address) { return pointee(m, m.typeOf(address)); }
inline spv::StorageClass storageAt(const Module& m, Id address) { return storageOf(m, m.typeOf(address)); }

}  // namespace sheen
