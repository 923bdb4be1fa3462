#include "tests/interpret/values.h"

#include <algorithm>
#include <array>

#include "tests/interpret/scalars.h"
#include "tests/run/workload.h"

namespace sheen::test::interpreter {

using enum ::spv::Op;

void Values::declare(uint32_t id, uint32_t type) {
  typeOf[id] = type;
  words_[id].assign(types[type].size, kGarbage);
}

uint32_t Values::offsetOfPart(uint32_t type, uint32_t index) const {
  const Type& whole = types[type];
  if (whole.op != OpTypeStruct) return index * types[whole.parts[0]].size;
  uint32_t offset = 0;
  for (uint32_t member : whole.parts.first(index)) offset += types[member].size;
  return offset;
}

Value Values::partOf(uint32_t id, Operands path) {
  uint32_t type = typeOf[id];
  uint32_t offset = 0;
  for (uint32_t index : path) {
    if (index >= types[type].count) throw Fault();
    offset += offsetOfPart(type, index);
    type = types[type].part(index);
  }
  return (*this)[id].subspan(offset, types[type].size);
}

// A vector is one row on the left, and one column on the right.
void Values::multiply(Value product, Value left, Value right, size_t inner) {
  size_t rows = left.size() / inner;
  for (size_t i = 0; i < product.size(); ++i) {
    product[i] = computeScalar(OpFMul, left[i % rows], right[i / rows * inner], 0);
    for (size_t k = 1; k < inner; ++k) {
      uint32_t term = computeScalar(OpFMul, left[k * rows + i % rows], right[i / rows * inner + k], 0);
      product[i] = computeScalar(OpFAdd, product[i], term, 0);
    }
  }
}

// A scalar operand serves for every component.
void Values::computeEach(Value result, uint32_t op, Operands ids) {
  for (size_t i = 0; i < result.size(); ++i) {
    std::array<uint32_t, 3> given{};
    for (size_t k = 0; k < std::min(ids.size(), given.size()); ++k) {
      Value operand = ids[k] < words_.size() ? (*this)[ids[k]] : Value();
      if (operand.empty()) throw CannotRun("instruction " + std::to_string(op));
      given[k] = operand[operand.size() > 1 ? i : 0];
    }
    result[i] = computeScalar(op, given[0], given[1], given[2]);
  }
}

void Values::compute(const Instruction& instruction) {
  const auto& [op, type, id, operands] = instruction;
  Value result = (*this)[id];
  auto operand = [&](size_t i) { return (*this)[instruction.operands[i]]; };
  switch (op) {
    case OpUndef: return;
    case OpConstant:
    case OpSpecConstant: return set(id, operands);
    case OpConstantTrue: return std::ranges::fill(result, 1), void();
    case OpConstantFalse:
    case OpConstantNull: return std::ranges::fill(result, 0), void();
    case OpSpecConstantOp: return compute({::spv::Op(operands[0]), type, id, operands.subspan(1)});
    case OpCopyObject:
    case OpCopyLogical: return set(id, operand(0));
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpCompositeConstruct:
      for (auto next = result.begin(); uint32_t part : operands) next = std::ranges::copy((*this)[part], next).out;
      return;
    case OpCompositeExtract: return set(id, partOf(operands[0], operands.subspan(1)));
    case OpVectorExtractDynamic: return set(id, partOf(operands[0], operand(1)));
    case OpCompositeInsert:
      set(id, operand(1));
      return std::ranges::copy(operand(0), partOf(id, operands.subspan(2)).begin()), void();
    case OpVectorInsertDynamic:
      set(id, operand(0));
      return std::ranges::copy(operand(1), partOf(id, operand(2)).begin()), void();
    case OpVectorShuffle:
      for (size_t i = 0, first = operand(0).size(); i < result.size(); ++i) {
        uint32_t chosen = operands[2 + i];
        result[i] = chosen == UINT32_MAX ? kGarbage : chosen < first ? operand(0)[chosen] : operand(1)[chosen - first];
      }
      return;
    case OpAny: return result[0] = std::ranges::count(operand(0), 0) < std::ssize(operand(0)), void();
    case OpAll: return result[0] = std::ranges::count(operand(0), 0) == 0, void();
    case OpTranspose:
      for (size_t i = 0, columns = types[type].count, rows = result.size() / columns; i < result.size(); ++i)
        result[i] = operand(0)[i % rows * columns + i / rows];
      return;
    case OpOuterProduct: return multiply(result, operand(0), operand(1), 1);
    case OpDot:
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: return multiply(result, operand(0), operand(1), types[typeOf[operands[0]]].count);
    case OpExtInst: return computeEach(result, kExtended + operands[1], operands.subspan(2));
    default: return computeEach(result, op, operands);
  }
}

}  // namespace sheen::test::interpreter
