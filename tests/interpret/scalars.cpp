#include "tests/interpret/scalars.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <spirv_cross/spirv.hpp>

#include "tests/run/workload.h"

namespace sheen::test::interpreter {
namespace {

using enum ::spv::Op;

uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }

uint32_t computeFloat(uint32_t op, float x, float y, float z) {
  switch (op) {
    case OpFNegate: return bitsOf(-x);
    case OpFAdd: return bitsOf(x + y);
    case OpFSub: return bitsOf(x - y);
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return bitsOf(x * y);
    case OpFDiv: return bitsOf(x / y);
    case OpFMod: return bitsOf(x - y * std::floor(x / y));
    case OpFRem: return bitsOf(std::fmod(x, y));
    case OpFOrdEqual: return x == y;
    case OpFOrdNotEqual: return std::islessgreater(x, y);
    case OpFUnordNotEqual: return x != y;
    case OpFOrdLessThan: return x < y;
    case OpFOrdLessThanEqual: return x <= y;
    case OpFOrdGreaterThan: return x > y;
    case OpFOrdGreaterThanEqual: return x >= y;
    case OpFUnordLessThan: return !(x >= y);
    case OpFUnordLessThanEqual: return !(x > y);
    case OpFUnordGreaterThan: return !(x <= y);
    case OpFUnordGreaterThanEqual: return !(x < y);
    case OpConvertFToS: return x >= -0x1p31F && x < 0x1p31F ? uint32_t(int32_t(x)) : kGarbage;
    case OpConvertFToU: return x > -1 && x < 0x1p32F ? uint32_t(x) : kGarbage;
    case kExtended + GLSLstd450FAbs: return bitsOf(std::abs(x));
    case kExtended + GLSLstd450Floor: return bitsOf(std::floor(x));
    case kExtended + GLSLstd450Step: return bitsOf(y < x ? 0.0F : 1.0F);
    case kExtended + GLSLstd450Fma: return bitsOf(x * y + z);
    case kExtended + GLSLstd450FMin:
    case kExtended + GLSLstd450NMin: return bitsOf(std::fmin(x, y));
    case kExtended + GLSLstd450FMax:
    case kExtended + GLSLstd450NMax: return bitsOf(std::fmax(x, y));
    case kExtended + GLSLstd450FClamp:
    case kExtended + GLSLstd450NClamp: return y <= z ? bitsOf(std::fmin(std::fmax(x, y), z)) : kGarbage;
    default: throw CannotRun("instruction " + std::to_string(op));
  }
}

}  // namespace

uint32_t computeScalar(uint32_t op, uint32_t a, uint32_t b, uint32_t c) {
  auto [i, j, k] = std::array{int32_t(a), int32_t(b), int32_t(c)};
  switch (op) {
    case OpBitcast: return a;
    case OpSelect: return a != 0 ? b : c;
    case OpSNegate: return -a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv: return b != 0 ? a / b : kGarbage;
    case OpUMod: return b != 0 ? a % b : kGarbage;
    case OpSDiv: return j != 0 && (i != INT32_MIN || j != -1) ? i / j : kGarbage;
    case OpSRem:
    case OpSMod: return i >= 0 && j > 0 ? i % j : kGarbage;  // Vulkan defines no more than that
    case OpNot: return ~a;
    case OpBitwiseAnd: return a & b;
    case OpBitwiseOr: return a | b;
    case OpBitwiseXor: return a ^ b;
    case OpShiftLeftLogical: return b < 32 ? a << b : kGarbage;
    case OpShiftRightLogical: return b < 32 ? a >> b : kGarbage;
    case OpShiftRightArithmetic: return b < 32 ? i >> b : kGarbage;
    case OpBitCount: return std::popcount(a);
    case OpBitFieldUExtract: return uint64_t{b} + c <= 32 ? uint64_t{a} >> b & ((uint64_t{1} << c) - 1) : kGarbage;
    case OpLogicalNot: return a == 0;
    case OpLogicalAnd: return a != 0 && b != 0;
    case OpLogicalOr: return a != 0 || b != 0;
    case OpLogicalEqual:
    case OpIEqual: return a == b;
    case OpLogicalNotEqual:
    case OpINotEqual: return a != b;
    case OpULessThan: return a < b;
    case OpULessThanEqual: return a <= b;
    case OpUGreaterThan: return a > b;
    case OpUGreaterThanEqual: return a >= b;
    case OpSLessThan: return i < j;
    case OpSLessThanEqual: return i <= j;
    case OpSGreaterThan: return i > j;
    case OpSGreaterThanEqual: return i >= j;
    case OpConvertSToF: return bitsOf(float(i));
    case OpConvertUToF: return bitsOf(float(a));
    case kExtended + GLSLstd450SAbs: return i < 0 ? -a : a;
    case kExtended + GLSLstd450SSign: return std::clamp(i, -1, 1);
    case kExtended + GLSLstd450SMin: return std::min(i, j);
    case kExtended + GLSLstd450SMax: return std::max(i, j);
    case kExtended + GLSLstd450UMin: return std::min(a, b);
    case kExtended + GLSLstd450UMax: return std::max(a, b);
    case kExtended + GLSLstd450SClamp: return j <= k ? std::clamp(i, j, k) : kGarbage;
    case kExtended + GLSLstd450FindUMsb: return std::bit_width(a) - 1;
    case kExtended + GLSLstd450FindSMsb: return std::bit_width(i < 0 ? ~a : a) - 1;
    default: return computeFloat(op, std::bit_cast<float>(a), std::bit_cast<float>(b), std::bit_cast<float>(c));
  }
}

}  // namespace sheen::test::interpreter
