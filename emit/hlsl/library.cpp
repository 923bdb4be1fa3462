// Functions that HLSL lacks, or has with another meaning, as helpers that the output defines.
#include "emit/hlsl/operations.h"
#include "emit/hlsl/syntax.h"
#include "emit/lower/arithmetic.h"

namespace sheen::hlsl {
namespace {

// In the text, {T} is the result's type, {I} and {U} are int and uint with as many components, and {bits} is the width.
struct Function {
  Op op;
  std::string_view name;
  std::string_view parameters;
  std::string_view body;  // a line for each statement
};

constexpr std::string_view kField = "{T} base, uint offset, uint count";
constexpr std::string_view kExtract =
    "return count == 0u ? ({T})0 : (base << ({T})({bits}u - offset - count)) >> ({T})({bits}u - count);";

// `%` and fmod() are avoided: compilers disagree on the sign, and DXC's fmod() is inexact.
constexpr Function kFunctions[] = {
    {Op::FMod, "mod", "{T} x, {T} y", "return x - y * floor(x / y);"},
    {Op::FRem, "rem", "{T} x, {T} y", "return x - y * trunc(x / y);"},
    {Op::SRem, "rem", "{T} x, {T} y", "return x - y * (x / y);"},
    {Op::SMod, "mod", "{T} x, {T} y",
     "{T} rest = x - y * (x / y);\nreturn rest + y * {T}(rest != 0) * {T}((rest ^ y) < 0);"},
    {Op::Asinh, "asinh", "{T} x", "return {T}(sign(x)) * log(abs(x) + sqrt(x * x + 1.0));"},
    {Op::Acosh, "acosh", "{T} x", "return log(x + sqrt(x * x - 1.0));"},
    {Op::Atanh, "atanh", "{T} x", "return 0.5 * log((1.0 + x) / (1.0 - x));"},
    {Op::Frexp, "frexp", "{T} x, out {I} exponent",
     "{U} bits = asuint(x);\n{U} isNormal = {U}((bits & 0x7f800000u) != 0u);\n"
     "exponent = {I}((((bits >> 23u) & 0xffu) - 126u) * isNormal);\n"
     "return asfloat((bits & 0x80000000u) | (((bits & 0x7fffffu) | 0x3f000000u) * isNormal));"},
    {Op::Ldexp, "ldexp", "{T} x, {I} exponent",
     "{I} total = clamp(exponent, -252, 254);\n{I} first = total >> 1;\n"
     "precise {T} halfway = x * asfloat((first + 127) << 23);\nreturn halfway * asfloat((total - first + 127) << 23);"},
    {Op::BitFieldSExtract, "bitfieldExtract", kField, kExtract},
    {Op::BitFieldUExtract, "bitfieldExtract", kField, kExtract},
    {Op::BitFieldInsert, "bitfieldInsert", "{T} base, {T} field, uint offset, uint count",
     "if (count == 0u) return base;\n{T} mask = ~(~({T})1 << ({T})(count - 1u)) << ({T})offset;\n"
     "return (base & ~mask) | ((field << ({T})offset) & mask);"},
    {Op::PackHalf2x16, "packHalf2x16", "float2 v", "uint2 p = f32tof16(v) & 0xffffu;\nreturn {T}(p.x | (p.y << 16u));"},
    {Op::PackUnorm2x16, "packUnorm2x16", "float2 v",
     "uint2 p = uint2(round(saturate(v) * 65535.0f));\nreturn {T}(p.x | (p.y << 16u));"},
    {Op::PackSnorm2x16, "packSnorm2x16", "float2 v",
     "int2 p = int2(round(clamp(v, -1.0f, 1.0f) * 32767.0f)) & 0xffff;\nreturn {T}(p.x | (p.y << 16));"},
    {Op::PackUnorm4x8, "packUnorm4x8", "float4 v",
     "uint4 p = uint4(round(saturate(v) * 255.0f));\nreturn {T}(p.x | (p.y << 8u) | (p.z << 16u) | (p.w << 24u));"},
    {Op::PackSnorm4x8, "packSnorm4x8", "float4 v",
     "int4 p = int4(round(clamp(v, -1.0f, 1.0f) * 127.0f)) & 0xff;\n"
     "return {T}(p.x | (p.y << 8) | (p.z << 16) | (p.w << 24));"},
    {Op::UnpackHalf2x16, "unpackHalf2x16", "uint p", "return f16tof32(uint2(p & 0xffffu, p >> 16u));"},
    {Op::UnpackUnorm2x16, "unpackUnorm2x16", "uint p", "return float2(uint2(p & 0xffffu, p >> 16u)) / 65535.0f;"},
    {Op::UnpackSnorm2x16, "unpackSnorm2x16", "uint p",
     "return max(float2(int2(uint2(p << 16u, p)) >> 16) / 32767.0f, -1.0f);"},
    {Op::UnpackUnorm4x8, "unpackUnorm4x8", "uint p",
     "return float4(uint4(p, p >> 8u, p >> 16u, p >> 24u) & 0xffu) / 255.0f;"},
    {Op::UnpackSnorm4x8, "unpackSnorm4x8", "uint p",
     "return max(float4(int4(uint4(p << 24u, p << 16u, p << 8u, p)) >> 24) / 127.0f, -1.0f);"},
};

constexpr auto kRowOf = [] {
  std::array<uint8_t, kOpCount> rows{};
  for (uint8_t row = 0; const Function& function : kFunctions) rows[size_t(function.op)] = ++row;
  return rows;
}();

std::string define(Module& m, const Function& function, Id type) {
  TextBuffer text(256);
  text << "{T} sheen_" << function.name << '(' << function.parameters << ") {{\n    ";
  for (char c : function.body) text << c << (c == '\n' ? "    " : "");
  text << "\n}}\n";
  return fmt::format(fmt::runtime(text.view()), fmt::arg("T", numericTypeName(m, type)),
                     fmt::arg("I", numericTypeName(m, withScalar(m, type, intType(m)))),
                     fmt::arg("U", numericTypeName(m, withScalar(m, type, uintType(m)))),
                     fmt::arg("bits", bitWidth(m, type)));
}

}  // namespace

Id callLibrary(Builder& b, Id id, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  if (kRowOf[size_t(inst.op)] == 0) return {};
  const Function& function = kFunctions[kRowOf[size_t(inst.op)] - 1];
  if (Id stored = inst.op == Op::Frexp ? lowerSplitFloat(b, id) : Id{}) return stored;

  std::vector<Id> operands = inst.operands().copy();
  Id type = inst.type;
  if (inst.op == Op::Frexp || inst.op == Op::Ldexp) {
    if (bitWidth(m, type) == 64) refuse(m, id, fmt::format("{} of a double", spv::nameOf(inst.op)));
    type = withScalar(m, type, floatType(m));
    operands[0] = b.convert(type, operands[0]);
    if (inst.op == Op::Ldexp) operands[1] = b.convert(withScalar(m, type, intType(m)), operands[1]);
  }
  if (function.name.starts_with("pack")) type = uintType(m);
  size_t counts = function.name.starts_with("bitfield") ? 2 : function.name.starts_with("unpack") ? 1 : 0;
  for (Id& operand : std::span(operands).last(counts)) operand = b.convert(uintType(m), operand);

  if (needs.isFirstUse(inst.op, type)) needs.helpers.require(define(m, function, type));
  std::string spelling = std::string("sheen_").append(function.name).append("($*)");
  return b.convert(inst.type, b.intrinsic(spelling, type, operands, inst.op));
}

}  // namespace sheen::hlsl
