#include "ir/analysis/call_graph.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/image.h"
#include "ir/types.h"
#include "ir/verify/verify.h"

namespace sheen {
namespace {

// The op of a scalar, or of a vector's components.
Op kindOfLanes(const Module& m, Id type) { return m[isVector(m, type) ? m[type].operand(0) : type].op; }

bool hasShapeOf(const Module& m, Id type, Id model) {
  return componentCount(m, type) == componentCount(m, model) && bitWidth(m, type) == bitWidth(m, model);
}

// The letters are explained in op_table.cpp.
bool matches(const Module& m, char letter, Id type, const Inst& inst) {
  auto inStep = [&] { return componentCount(m, type) == componentCount(m, inst.type); };
  switch (letter) {
    case '=': return type == inst.type;
    case '0': return type == m.typeOf(inst.operand(0));
    case 'f': return kindOfLanes(m, type) == Op::TypeFloat && inStep();
    case 'i': return kindOfLanes(m, type) == Op::TypeInt && inStep();
    case 'b': return kindOfLanes(m, type) == Op::TypeBool && inStep();
    case 'x': return kindOfLanes(m, type) == Op::TypeFloat;
    case 'y': return kindOfLanes(m, type) == Op::TypeInt;
    case 'z': return kindOfLanes(m, type) == Op::TypeBool;
    case 'n': return kindOfLanes(m, type) == Op::TypeFloat || kindOfLanes(m, type) == Op::TypeInt;
    case 'w': return kindOfLanes(m, type) == Op::TypeInt && hasShapeOf(m, type, inst.type);
    case 'c': return kindOfLanes(m, type) == Op::TypeInt && hasShapeOf(m, type, m.typeOf(inst.operand(0)));
    case 'F': return m[type].op == Op::TypeFloat;
    case 'I': return m[type].op == Op::TypeInt;
    case 'B': return m[type].op == Op::TypeBool;
    case 'm': return isMatrix(m, type);
    case 'p': return isPointer(m, type);
    case 't': return m[type].op == Op::TypeImage;
    case 's': return m[type].op == Op::TypeSampledImage;
    case '-': return !type;
    default: return spv::declaresType(m[type].op);
  }
}

bool matchesSignature(const Module& m, const Inst& inst, const char* letter) {
  if (!matches(m, *letter++, inst.type, inst)) return false;
  for (Id operand : inst.operands()) {
    if (*letter == '?') return true;
    if (*letter == 0 || !isValue(m, operand) || !matches(m, *letter, m.typeOf(operand), inst)) return false;
    if (*letter != '+') ++letter;
  }
  return *letter == 0 || *letter == '+' || *letter == '?';
}

// Types that extensions add, such as cooperative matrices and untyped pointers, go through with their own rules.
bool isForeign(const Module& m, Id type) {
  Op op = m[type].op;
  return op > Op::TypeForwardPointer && spv::declaresType(op) && !holdsHandle(m, type);
}

bool involvesForeignType(const Module& m, const Inst& inst) {
  bool found = isForeign(m, inst.type);
  for (Id operand : inst.operands()) {
    if (!isValue(m, operand)) return false;
    Id type = m.typeOf(operand);
    found |= isForeign(m, isPointer(m, type) ? pointee(m, type) : type);
  }
  return found && inst.operandCount() >= spv::grammar(inst.op).requiredOperands - inst.literalCount();
}

bool isComposite(const Module& m, Id type) { return isAggregate(m, type) || isVector(m, type) || isMatrix(m, type); }

// None if the path leaves the type.
Id typeAtPath(const Module& m, Id type, Words path) {
  for (uint32_t index : path) {
    if (!isComposite(m, type) || (index >= partCount(m, type) && (!isArray(m, type) || partCount(m, type) != 0)))
      return {};
    type = partType(m, type, index);
  }
  return path.empty() ? Id{} : type;
}

bool isValidChain(const Module& m, const Inst& chain, size_t firstIndex) {
  Id type = storedType(m, chain.operand(0));
  for (Id index : chain.operands().subspan(firstIndex)) {
    if (m[m.typeOf(index)].op != Op::TypeInt || !isComposite(m, type)) return false;
    if (isStruct(m, type) && (m[index].op != Op::Constant || constantBits(m, index) >= partCount(m, type)))
      return false;
    type = indexedType(m, type, index);
  }
  return type == pointee(m, chain.type) && storageOf(m, chain.type) == storageAt(m, chain.operand(0));
}

bool isValidConstruct(const Module& m, const Inst& inst) {
  if (!isComposite(m, inst.type) || m[inst.type].op == Op::TypeRuntimeArray) return false;
  bool takesVectors = isVector(m, inst.type) && inst.op != Op::ConstantComposite;
  uint32_t expected = partCount(m, inst.type);
  if (isStruct(m, inst.type) && inst.operandCount() != expected) return false;
  uint32_t count = 0;
  for (Id part : inst.operands()) {
    Id type = m.typeOf(part);
    if ((takesVectors && isVector(m, type) ? partType(m, type) : type) != partType(m, inst.type, count)) return false;
    count += takesVectors ? componentCount(m, type) : 1;
  }
  return count == expected || (isArray(m, inst.type) && expected == 0 && count > 0);
}

bool isValidShuffle(const Module& m, const Inst& inst) {
  uint32_t available = 0;
  for (Id source : inst.operands()) {
    Id type = m.typeOf(source);
    if (!isVector(m, type) || partType(m, type) != scalarOf(m, inst.type)) return false;
    available += componentCount(m, type);
  }
  Words indices = inst.literals();
  return isVector(m, inst.type) && indices.size() == componentCount(m, inst.type) &&
         std::all_of(indices.begin(), indices.end(), [&](uint32_t i) { return i < available || i == 0xffffffff; });
}

bool isValidCall(const Module& m, const Inst& call) {
  if (call.operandCount() == 0 || m[calleeOf(call)].op != Op::Function || !m.first(calleeOf(call))) return false;
  Ids arguments = callArguments(call);
  Ids parameters = functionParameters(m, calleeOf(call));
  // glslang's HLSL may pass a pointer in another storage class than the parameter's; inlining puts that right.
  auto fits = [&](Id argument, Id parameter) {
    Id given = m.typeOf(argument);
    Id wanted = m.typeOf(parameter);
    return isValue(m, argument) && (given == wanted || (isLogicalPointer(m, given) && isLogicalPointer(m, wanted) &&
                                                        pointee(m, given) == pointee(m, wanted)));
  };
  return call.type == m.typeOf(calleeOf(call)) &&
         std::equal(arguments.begin(), arguments.end(), parameters.begin(), parameters.end(), fits);
}

// A vector counts as a matrix of one column.
bool isProduct(const Module& m, Id result, Id left, Id right) {
  auto columns = [&](Id type) { return isMatrix(m, type) ? columnCount(m, type) : 1; };
  auto column = [&](Id type) { return isMatrix(m, type) ? partType(m, type) : type; };
  return column(result) == column(left) && columns(result) == columns(right) &&
         columns(left) == componentCount(m, column(right)) && scalarOf(m, left) == scalarOf(m, right);
}

bool isTransposeOf(const Module& m, Id result, uint32_t rows, uint32_t columns) {
  return columnCount(m, result) == rows && rowCount(m, result) == columns;
}

bool isPair(const Module& m, Id type, Id firstPart) {
  return isStruct(m, type) && partCount(m, type) == 2 && partType(m, type, 0) == firstPart &&
         componentCount(m, partType(m, type, 1)) == componentCount(m, firstPart);
}

bool haveOneShape(const Module& m, Id a, Id b) {
  if (a == b) return true;
  if (!isAggregate(m, a) || m[a].op != m[b].op || partCount(m, a) != partCount(m, b)) return false;
  for (uint32_t i = 0; i < (isStruct(m, a) ? partCount(m, a) : 1); ++i) {
    if (!haveOneShape(m, partType(m, a, i), partType(m, b, i))) return false;
  }
  return true;
}

bool isValidBitcast(const Module& m, Id to, Id from) {
  auto size = [&](Id type) -> uint32_t {
    if (isPhysicalPointer(m, type)) return 64;
    bool isNumeric = kindOfLanes(m, type) == Op::TypeInt || kindOfLanes(m, type) == Op::TypeFloat;
    return isNumeric ? bitWidth(m, type) * componentCount(m, type) : 0;
  };
  return size(to) != 0 && size(to) == size(from);
}

bool isValidImageAccess(const Module& m, const Inst& inst) {
  if (!hasItsImageOperands(inst)) return false;
  ImageAccess access = imageAccess(m, inst);
  const ImageType& image = access.image;
  if (access.projective && (image.arrayed || image.dim == spv::Dim::Cube)) return false;
  auto isAbsentOr = [&](uint32_t count, Ids operands) {
    return std::all_of(operands.begin(), operands.end(), [&](Id operand) {
      Id type = m.typeOf(operand);
      return !operand || (matches(m, 'n', type, inst) && componentCount(m, type) == count);
    });
  };
  bool givesTexel = !access.sparse || (isStruct(m, inst.type) && partCount(m, inst.type) == 2 &&
                                       matches(m, 'I', partType(m, inst.type, 0), inst) &&
                                       matches(m, 'n', partType(m, inst.type, 1), inst));
  return givesTexel && isAbsentOr(1, {access.bias, access.lod, access.sample, access.minLod}) &&
         isAbsentOr(dimensionCount(image), {access.gradientX, access.gradientY, access.offset}) &&
         componentCount(m, m.typeOf(access.coordinate)) >= coordinateCount(image) + (access.projective ? 1 : 0);
}

// What a signature cannot say.
bool meetsOwnRule(const Module& m, const Inst& inst) {
  auto operandType = [&](size_t i) { return m.typeOf(inst.operand(i)); };
  auto vectorOf = [&](Id type, uint32_t count) { return componentCount(m, type) == count; };
  switch (inst.op) {
    case Op::Variable: return inst.operandCount() == 0 && storageOf(m, inst.type) == spv::StorageClass::Function;
    case Op::Load: return pointee(m, operandType(0)) == inst.type;
    case Op::Store: return pointee(m, operandType(0)) == operandType(1);
    case Op::AccessChain: return inst.operandCount() > 1 && isValidChain(m, inst, 1);
    case Op::PtrAccessChain: return isValidChain(m, inst, 2);
    case Op::ArrayLength:
      return m[typeAtPath(m, pointee(m, operandType(0)), inst.literals())].op == Op::TypeRuntimeArray;
    case Op::FunctionCall: return isValidCall(m, inst);
    case Op::ConstantComposite:
    case Op::CompositeConstruct: return isValidConstruct(m, inst);
    case Op::CompositeExtract: return typeAtPath(m, operandType(0), inst.literals()) == inst.type;
    case Op::CompositeInsert: return typeAtPath(m, inst.type, inst.literals()) == operandType(0);
    case Op::VectorShuffle: return isValidShuffle(m, inst);
    case Op::VectorExtractDynamic: return isVector(m, operandType(0)) && partType(m, operandType(0)) == inst.type;
    case Op::VectorInsertDynamic: return isVector(m, inst.type) && partType(m, inst.type) == operandType(1);
    case Op::CopyLogical: return haveOneShape(m, inst.type, operandType(0));
    case Op::ConvertPtrToU: return isPhysicalPointer(m, operandType(0));
    case Op::ConvertUToPtr: return isPhysicalPointer(m, inst.type);
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::InterpolateAtOffset: return pointee(m, operandType(0)) == inst.type;
    case Op::Bitcast: return isValidBitcast(m, inst.type, operandType(0));
    case Op::Select: return !isVector(m, operandType(0)) || vectorOf(inst.type, componentCount(m, operandType(0)));
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return scalarOf(m, inst.type) == operandType(1);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix: return isProduct(m, inst.type, operandType(0), operandType(1));
    case Op::VectorTimesMatrix:
      return partType(m, operandType(1)) == operandType(0) && vectorOf(inst.type, columnCount(m, operandType(1)));
    case Op::OuterProduct:
      return isTransposeOf(m, inst.type, componentCount(m, operandType(1)), componentCount(m, operandType(0)));
    case Op::Transpose: return isTransposeOf(m, inst.type, rowCount(m, operandType(0)), columnCount(m, operandType(0)));
    case Op::Determinant:
    case Op::MatrixInverse: return rowCount(m, operandType(0)) == columnCount(m, operandType(0));
    case Op::Dot:
    case Op::Length:
    case Op::Distance: return scalarOf(m, operandType(0)) == inst.type;
    case Op::Cross: return vectorOf(inst.type, 3);
    case Op::Modf:
    case Op::Frexp: return vectorOf(pointee(m, operandType(1)), componentCount(m, inst.type));
    case Op::ModfStruct:
    case Op::FrexpStruct:
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended: return isPair(m, inst.type, operandType(0));
    case Op::PackSnorm4x8:
    case Op::PackUnorm4x8: return vectorOf(operandType(0), 4);
    case Op::PackSnorm2x16:
    case Op::PackUnorm2x16:
    case Op::PackHalf2x16:
    case Op::PackDouble2x32: return vectorOf(operandType(0), 2);
    case Op::UnpackSnorm4x8:
    case Op::UnpackUnorm4x8:
    case Op::GroupNonUniformBallot: return vectorOf(inst.type, 4);
    case Op::UnpackSnorm2x16:
    case Op::UnpackUnorm2x16:
    case Op::UnpackHalf2x16:
    case Op::UnpackDouble2x32:
    case Op::ImageQueryLod: return vectorOf(inst.type, 2);
    case Op::SampledImage: return m[operandType(1)].op == Op::TypeSampler;
    case Op::ImageTexelPointer: return m[pointee(m, operandType(0))].op == Op::TypeImage;
    case Op::ImageQuerySize:
    case Op::ImageQuerySizeLod: return vectorOf(inst.type, sizeCount(imageType(m, operandType(0))));
    default:
      if (isAtomic(inst.op)) return pointee(m, operandType(0)) == (inst.type ? inst.type : operandType(3));
      return !isImageAccess(inst.op) || isValidImageAccess(m, inst);
  }
}

}  // namespace

bool hasFittingTypes(const Module& m, Id id) {
  const Inst& inst = m[id];
  const char* signature = traits(inst.op == Op::ConstantComposite ? Op::CompositeConstruct : inst.op).signature;
  if (!signature || (matchesSignature(m, inst, signature) && meetsOwnRule(m, inst))) return true;
  return !isTerminator(inst.op) && inst.op != Op::FunctionCall && involvesForeignType(m, inst);
}

}  // namespace sheen
