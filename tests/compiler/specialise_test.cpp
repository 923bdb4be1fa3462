#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

constexpr std::string_view kSource = R"(#version 450
  #extension GL_EXT_control_flow_attributes : require
  layout(local_size_x_id = 0) in;
  layout(constant_id = 1) const int kTaps = 2;
  layout(constant_id = 2) const bool kIsSigned = false;
  layout(constant_id = 3) const float kGain = 1.0;
  layout(constant_id = 4) const uint kSlots = 4u;
  layout(binding = 0) buffer Data { float weights[kSlots]; float total; };
  shared float tile[kTaps * 2];
  void main() {
    [[unroll]] for (int i = 0; i < kTaps; ++i) tile[i] = weights[i] * kGain;
    total = kIsSigned ? tile[gl_LocalInvocationIndex] : abs(tile[0]);
  })";

std::string specialised(const std::vector<Specialisation>& values, Target::Language language = Target::Language::Glsl) {
  Result<Shader> variant = specialise(load("a.comp", kSource).value.value(), values, verifyAfterPass);
  return variant.value ? emit(*variant.value, {language}).value.value() : variant.diagnostics.back().message;
}

}  // namespace

TEST_CASE("specialising fixes lengths and the workgroup size, folds and unrolls, and leaves the other constants") {
  std::vector<Specialisation> values = {{"0", "64"}, {"kTaps", "3"}, {"kIsSigned", "true"}};
  std::string glsl = specialised(values);
  CHECK(mentions(glsl, "local_size_x = 64"));
  CHECK(mentions(glsl, "tile[6];"));
  CHECK(mentions(glsl, "tile[2] = weights[2] * kGain;"));
  CHECK_FALSE(mentions(glsl, "abs"));
  CHECK(countOf(glsl, "constant_id") == 2);
  CHECK(judgeSpirv(specialised(values, Target::Language::Spirv)) == "");
  CHECK(mentions(specialised({{"3", "-0.5"}}), "* -0.5"));
}

TEST_CASE("specialising refuses what does not fit") {
  CHECK(mentions(specialised({{"kSlots", "3"}}), "weights[3]"));
  CHECK(mentions(specialised({{"kSlots", "5"}}), "'weights' would run over 'total'"));
  CHECK(mentions(specialised({{"kTaps", "0"}}), "an array's length would be 0"));
  CHECK(mentions(specialised({{"0", "0"}}), "a workgroup's size would be 0"));
  CHECK(mentions(specialised({{"kTaps", "1.5"}}), "takes a 32-bit integer, not '1.5'"));
  CHECK(mentions(specialised({{"kSlots", "-1"}}), "takes a 32-bit unsigned integer"));
  CHECK(mentions(specialised({{"kIsSigned", "2"}}), "takes true or false"));
  CHECK(mentions(specialised({{"kTap", "1"}}), "there is no specialisation constant 'kTap'"));
}

TEST_CASE("at -O0 too, a loop unrolls where a handle or a constant operand depends on it") {
  std::string source = R"(Texture2D a, b;
    SamplerState s;
    float4 main(float2 uv : UV) : SV_Target {
      Texture2D both[2];
      both[0] = a;
      both[1] = b;
      float4 sum = 0;
      for (int i = 0; i < 2; ++i) sum += both[i].Sample(s, uv);
      for (int x = -1; x <= 1; ++x) sum += a.Sample(s, uv, int2(x, 0));
      return sum;
    })";
  CHECK(judgeSpirv(compile("a.frag.hlsl", source, "spirv", unoptimised())) == "");
  CHECK(countOf(compile("a.frag.hlsl", source, "ir", unoptimised()), "ImageSample") == 5);
}

}  // namespace sheen::test
