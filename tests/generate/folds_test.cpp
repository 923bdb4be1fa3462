// Every fold in the op table, on every combination of edge values, against the driver.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "emit/spirv/emit_spirv.h"
#include "ir/constants.h"
#include "ir/fold.h"
#include "ir/text/parse.h"
#include "ir/types.h"
#include "tests/run/execute.h"

namespace sheen::test {
namespace {

constexpr uint32_t kEdges = 16;
constexpr float kFloats[kEdges] = {0,       -0.0F,  1,      -1,      0.5F, -1.5F,  2.5F,   0.3F,
                                   3.1415F, -7.25F, 1e-20F, 8388609, 2e9F, -3e38F, 1e-40F, INFINITY};
constexpr uint32_t kIntegers[kEdges] = {0,          1,          2,          3,          7,          31,
                                        32,         255,        16777217,   0x7fffffff, 0x80000000, 0x80000001,
                                        0xfffffff9, 0xfffffffe, 0xffffffff, 0x12345678};

// The type that a signature's letter stands for here.
std::string typeAt(std::string_view signature, size_t at) {
  char letter = signature[at] == '=' ? signature[0] : signature[at] == '0' ? signature[1] : signature[at];
  return letter == 'f' ? "f32" : letter == 'b' ? "bool" : "u32";
}

// Case i has its operands at 4i + 1 on, and its result at 4i.
peers::Words moduleFor(Op op) {
  std::string_view signature = traits(op).signature;
  std::string code;
  std::string operands;
  for (size_t i = 1; i < signature.size(); ++i) {
    std::string type = typeAt(signature, i);
    code +=
        fmt::format("%p{0}: ptr(StorageBuffer, u32) = AccessChain %data, 0, %case, {0}\n%w{0}: u32 = Load %p{0}\n", i);
    code += fmt::format(fmt::runtime(type == "bool"  ? "%x{0}: bool = INotEqual %w{0}, 0u\n"
                                     : type == "f32" ? "%x{0}: f32 = Bitcast %w{0}\n"
                                                     : "%x{0}: u32 = CopyObject %w{0}\n"),
                        i);
    operands += fmt::format("{}%x{}", i > 1 ? ", " : " ", i);
  }
  std::string result = typeAt(signature, 0);
  code += fmt::format("%r: {} = {}{}\n%bits: u32 = {}\n", result, spv::nameOf(op), operands,
                      result == "bool"  ? "Select %r, 1u, 0u"
                      : result == "f32" ? "Bitcast %r"
                                        : "CopyObject %r");
  Module m = parseModule(R"(capability Shader
    struct %Data [Block] {
      %cases: TypeArray(u32x4, 4096u, #16) [Offset(#0)]
    }
    %data: ptr(StorageBuffer, %Data) = Variable [DescriptorSet(#0), Binding(#0)]
    %id: ptr(Input, u32x3) = Variable [BuiltIn(GlobalInvocationId)]
    function %main: void {
    ^entry:
      %ids: u32x3 = Load %id
      %case: u32 = CompositeExtract %ids, #0
      )" + code + R"(%p0: ptr(StorageBuffer, u32) = AccessChain %data, 0, %case, 0
      Store %p0, %bits
      Return
    }
    entry GLCompute "main" %main, %id
      mode LocalSizeId 16u, 1u, 1u)");
  return emitSpirv(m, spv::version(1, 3), false);
}

// How far Vulkan lets a device be from the true result. `x` are the operands.
double allowance(Op op, double result, const std::array<double, 3>& x) {
  double ulp = std::ldexp(1.0, std::max(std::ilogb(result), -126) - 23);
  double largest = std::max({std::fabs(x[0]), std::fabs(x[1]), std::fabs(x[2])});
  switch (op) {
    case Op::FDiv: return std::fabs(x[1]) > 0x1p126 ? HUGE_VAL : 3 * ulp;
    case Op::Sqrt:
    case Op::InverseSqrt:
    case Op::Radians:
    case Op::Degrees: return 5 * ulp;
    case Op::Exp:
    case Op::Exp2: return (4 + 2 * std::fabs(x[0])) * ulp;
    case Op::Log:
    case Op::Log2: return std::max(4 * ulp, 0x1p-21);
    case Op::Pow: return (8 + 8 * std::fabs(x[1]) * (1 + std::fabs(std::log2(x[0])))) * ulp;
    case Op::Sin:
    case Op::Cos: return 0x1p-11;
    case Op::Atan:
    case Op::Atan2: return largest > 0x1p126 ? HUGE_VAL : 4096 * ulp;
    // These inherit the errors of their formulas' terms.
    case Op::Tan:
    case Op::Asin:
    case Op::Acos: return 0x1p-9 * std::max(1.0, result * result);
    case Op::Sinh:
    case Op::Cosh:
    case Op::Tanh: return 0x1p-18 * std::max(1.0, std::fabs(result));
    case Op::SmoothStep: return largest > 0x1p126 ? HUGE_VAL : 0x1p-20;
    case Op::FMix:
      return 0x1p-22 * std::max(std::fabs(x[0]), std::fabs(x[1])) * (1 + std::fabs(x[2])) *
             (largest > 1e37 ? HUGE_VAL : 1);
    case Op::Fma: return 0x1p-23 * (std::fabs(x[0] * x[1]) + std::fabs(x[2])) + 0x1p-126;
    // A quotient that is nearly whole may land on either side.
    case Op::FMod:
    case Op::FRem: return std::min(result, x[1] - result) < 0x1p-20 * std::fabs(x[0]) ? HUGE_VAL : 0x1p-20 * largest;
    default: return 0;
  }
}

// Returns how many cases were folded.
size_t checkFolds(Op op) {
  std::string_view signature = traits(op).signature;
  peers::Words module = moduleFor(op);
  uint32_t cases = 1U << 4 * (signature.size() - 1);
  Workload workload = makeWorkload(module, {.workgroups = {cases / 16, 1, 1}});
  peers::Words& words = workload.resources[0].words;
  for (uint32_t at = 0; at < 4 * cases; ++at) {
    size_t operand = at % 4;
    if (operand == 0 || operand >= signature.size()) continue;
    uint32_t edge = at / 4 >> 4 * (operand - 1) & 15;
    std::string type = typeAt(signature, operand);
    words[at] = type == "f32" ? std::bit_cast<uint32_t>(kFloats[edge]) : type == "bool" ? edge % 2 : kIntegers[edge];
  }
  peers::Words results = execute(module, workload)[0];

  Module m;
  m.floatRules = FloatRules::Vulkan;
  auto typeOf = [&](size_t at) {
    return typeAt(signature, at) == "f32" ? floatType(m) : typeAt(signature, at) == "bool" ? boolType(m) : uintType(m);
  };
  size_t folded = 0;
  for (uint32_t at = 0; at < 4 * cases; at += 4) {
    std::vector<Id> operands;
    std::array<double, 3> x{};
    for (size_t i = 1; i < signature.size(); ++i) {
      operands.push_back(constantFromBits(m, typeOf(i), words[at + i]));
      x[i - 1] = std::bit_cast<float>(words[at + i]);
    }
    Id constant = foldConstants(m, m[m.create(op, typeOf(0), operands)], operands);
    folded += constant ? 1 : 0;
    if (!constant || m[constant].literal(0) == results[at]) continue;
    double ours = std::bit_cast<float>(m[constant].literal(0));
    double theirs = std::bit_cast<float>(results[at]);
    double allowed = allowance(op, ours, x);
    if (typeAt(signature, 0) == "f32" && (std::fabs(ours - theirs) <= allowed || !(allowed < HUGE_VAL))) continue;
    FAIL_CHECK(
        fmt::format("{} of {:#x}, {:#x}, {:#x} ({}, {}, {}) folds to {:#x} ({}), but the driver gives {:#x} ({})",
                    spv::nameOf(op), words[at + 1], words[at + 2], words[at + 3], x[0], x[1], x[2],
                    m[constant].literal(0), ours, results[at], theirs));
  }
  return folded;
}

}  // namespace

TEST_CASE("generate: each constant fold is the driver's result, within Vulkan's precision") {
  // These change the type's width or shape, which one word for each value cannot show.
  constexpr Op kLeftOut[] = {Op::UConvert, Op::SConvert, Op::FConvert, Op::Bitcast, Op::VectorTimesScalar};
  for (size_t number = 0; number < kOpCount; ++number) {
    Op op = Op(number);
    if (traits(op).fold && std::ranges::count(kLeftOut, op) == 0) CHECK_MESSAGE(checkFolds(op) > 0, spv::nameOf(op));
  }
}

}  // namespace sheen::test
