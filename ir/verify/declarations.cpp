#include <bit>

#include "ir/constants.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

bool isDataType(const Module& m, Id id) {
  return spv::declaresType(m[id].op) && m[id].op != Op::TypeVoid && m[id].op != Op::TypeFunction;
}

bool isScalarWidth(uint32_t width) { return std::has_single_bit(width) && width >= 8 && width <= 64; }

bool isArrayLength(const Module& m, Id length) {
  if (!isValue(m, length) || m[m.typeOf(length)].op != Op::TypeInt) return false;
  if (m[length].op != Op::Constant) return !m[length].parent && m[length].op != Op::Undef;
  return constantBits(m, length) - 1 < INT32_MAX;
}

bool isImageType(const Module& m, const Inst& image) {
  Id texel = image.operand(0);
  return isScalar(m, texel) && !isBool(m, texel) && spv::enumerant(spv::Dim(image.literal(0))) &&
         image.literal(1) <= 2 && image.literal(2) <= 1 && image.literal(3) <= 1 && image.literal(4) <= 2 &&
         spv::enumerant(spv::ImageFormat(image.literal(5)));
}

// Stops counting a little past the limit.
uint64_t interfaceParts(const Module& m, Id type) {
  uint64_t count = isArray(m, type) ? std::max(1U, partCount(m, type)) * interfaceParts(m, partType(m, type)) : 1;
  for (uint32_t i = 0; isStruct(m, type) && i < partCount(m, type); ++i)
    count += interfaceParts(m, partType(m, type, i));
  return std::min<uint64_t>(count, limits::kInterfaceParts + 1);
}

bool holdsOnlyNumbers(const Module& m, Id type) {
  type = innermostElement(m, type);
  if (!isStruct(m, type)) return isScalar(m, scalarOf(m, type)) || isPhysicalPointer(m, type);
  return std::ranges::all_of(members(m, type), [&](Id member) { return holdsOnlyNumbers(m, m.typeOf(member)); });
}

bool isWellFormed(const Module& m, Id id) {
  const Inst& inst = m[id];
  auto has = [&](size_t operands, size_t literals) {
    return inst.operandCount() == operands && inst.literalCount() >= literals;
  };
  Id first = inst.operandCount() > 0 ? inst.operand(0) : Id{};
  switch (inst.op) {
    case Op::TypeInt: return has(0, 2) && isScalarWidth(inst.literal(0)) && inst.literal(1) <= 1;
    case Op::TypeFloat: return has(0, 1) && isScalarWidth(inst.literal(0)) && (inst.literal(0) > 8 || has(0, 2));
    case Op::TypeVector:
      return has(1, 1) && isScalar(m, first) && inst.literal(0) >= 2 && inst.literal(0) <= kMaxComponents;
    case Op::TypeMatrix:
      return has(1, 1) && isVector(m, first) && isFloat(m, first) && inst.literal(0) >= 2 && inst.literal(0) <= 4;
    case Op::TypeArray: return has(2, 1) && isDataType(m, first) && isArrayLength(m, inst.operand(1));
    case Op::TypeRuntimeArray: return has(1, 1) && isDataType(m, first);
    case Op::TypePointer: return has(1, 2) && spv::declaresType(m[first].op) && spv::enumerant(storageOf(m, id));
    case Op::TypeImage: return has(1, 6) && isImageType(m, inst);
    case Op::TypeSampledImage: return has(1, 0) && m[first].op == Op::TypeImage;
    case Op::TypeStruct:
      return std::all_of(inst.operands().begin(), inst.operands().end(),
                         [&](Id member) { return m[member].op == Op::Member && isDataType(m, m.typeOf(member)); });
    case Op::Constant:
    case Op::SpecConstant:
      return isScalar(m, inst.type) && has(0, 1) && inst.literalCount() == (bitWidth(m, inst.type) + 31) / 32;
    case Op::ConstantNull: return isDataType(m, inst.type) && !holdsHandle(m, inst.type);
    case Op::Undef: return spv::declaresType(m[inst.type].op);
    case Op::Variable:
      return isPointer(m, inst.type) && storageOf(m, inst.type) != spv::StorageClass::Function &&
             (!first || (isValue(m, first) && m.typeOf(first) == pointee(m, inst.type)));
    case Op::EntryPoint:
      return m[first].op == Op::Function && inst.literalCount() == 1 && spv::enumerant(stageOf(m, id)) &&
             isVoid(m, m.typeOf(first)) && m[m.first(first)].operandCount() == 0 &&
             std::all_of(inst.operands().begin() + 1, inst.operands().end(), [&](Id variable) {
               return !m[variable].parent &&
                      (m[variable].op == Op::Variable || m[variable].op == Op::UntypedVariableKHR);
             });
    default: return !inst.type || spv::declaresType(m[inst.type].op);
  }
}

}  // namespace

void reject(const Module& m, Id id, std::string_view problem) {
  std::string_view name = m.nameOf(id);
  failAt(m, id, "invalid {}{}{}{}: {}", spv::nameOf(m[id].op), name.empty() ? "" : " '", name, name.empty() ? "" : "'",
         problem);
}

void verifyDeclaration(const Module& m, Id id) {
  if (!isWellFormed(m, id)) reject(m, id, "its operands are out of range or of the wrong kind");
  const Inst& inst = m[id];
  if (inst.op == Op::ConstantComposite || (inst.has(Flag::Specialised) && inst.op != Op::SpecConstant)) {
    verifyTypes(m, id);
  }
  bool isInterface = inst.op == Op::Variable &&
                     (storageAt(m, id) == spv::StorageClass::Input || storageAt(m, id) == spv::StorageClass::Output);
  if (isInterface && interfaceParts(m, storedType(m, id)) > limits::kInterfaceParts) {
    failAt(m, id, "'{}' has more than the limit of {} parts for an input or output", m.nameOf(id),
           limits::kInterfaceParts);
  }
  if (isInterface && !holdsOnlyNumbers(m, storedType(m, id))) reject(m, id, "an input or output holds only numbers");
  if (inst.op != Op::EntryPoint) return;
  Ids size = workgroupSize(m, id);
  bool isSize = size.size() == 3 && std::all_of(size.begin(), size.end(), [&](Id n) { return isArrayLength(m, n); });
  if (!isSize &&
      (hasMode(m, id, spv::ExecutionMode::LocalSizeId) || stageOf(m, id) == spv::ExecutionModel::GLCompute)) {
    reject(m, id, "its workgroup size must be three positive integers");
  }
}

void verify(const Module& m) {
  for (Id id{1}; id.index < m.idBound(); ++id.index) {
    Op op = m[id].op;
    if (spv::declaresType(op) || isConstant(m, id) || m[id].has(Flag::Specialised)) verifyDeclaration(m, id);
  }
  for (Id global : m.globals) verifyDeclaration(m, global);
  for (Id entryPoint : m.entryPoints) verifyDeclaration(m, entryPoint);
  verifyFunctions(m);
}

}  // namespace sheen
