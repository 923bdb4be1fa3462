// HLSL source, where glslang left to itself would not mean what dxc does.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

std::string fragment(std::string_view head, std::string_view body, std::string_view target = "hlsl") {
  return compile("a.frag.hlsl", fmt::format("{}\nfloat main() : SV_Target {{ {} }}", head, body), target);
}

std::string spirvOf(const std::string& name, std::string_view source, const LoadOptions& options = {}) {
  std::string spirv = compile(name, source, "spirv", options);
  REQUIRE_MESSAGE(judgeSpirv(spirv) == "", spirv);
  return disassemble(spirv);
}

}  // namespace

TEST_CASE("HLSL source: expressions have dxc's values") {
  struct Row {
    std::string_view body, value, head;
  };
  constexpr Row kRows[] = {
      {"return fmod(-5.5, 2.0);", "sheen_rem(-5.5f, 2.0f)"},
      {"return REST;", "sheen_rem(-5.5f, 2.0f)", "#define REST (-5.5 % 2.0)"},
      {"return k;", "sheen_rem(-5.5f, 2.0f)", "static const float k = fmod(-5.5, 2.0);"},
      {"float a[n % 4] = {1, 2, 3}; return a[2];", "3.0f", "static const int n = 15 % 8;"},
      {"return 1u << 33;", "2.0f"},
      {"float x = -2.5; return sign(x) / 2 + 1;", "1.0f"},
      {"return sign(1.0);", "5.0f", "float sign(float x) { return 5; }"},
      {"return ldexp(1.5, 2.0);", "6.0f"},
      {"return lit(0.5, -1, 2).z + lit(0.5, 0, 2).y;", "0.5f"},
      {"int x = 3; return mad(x, x, x);", "12.0f"},
      {"float2x2 a = {1, 2, 3, 4}; return (a * a)[0].y;", "4.0f"},
      {"float2x2 a = {1, 2, 3, 4}; a *= a; return a[1].x;", "9.0f"},
      {"return (float2x2(1, 2, 3, 4) * float2x2(1, 2, 3, 4))[0].y;", "4.0f"},
      {"return ((float2x2)2)[0].y;", "2.0f"},
      {"int i = 2; i *= 3.7; return i;", "7.0f"},
      {"int i = 2; i *= (int)3.7; return i;", "6.0f"},
      {"return (0x80000000 >> 28) + float(0x80000000) / 0x40000000;", "10.0f"},
      {"int x = -1; return (x & 0xff000000) >> 24;", "-1.0f"},
      {"return (float2(1, 2) < float2(2, 1)).y + 3;", "3.0f"},
      {"int a = 1; bool no = false; bool b = no && ++a > 0; b = false && ++a > 0; return a;", "1.0f"},
      {"int a = 1; bool yes = true; bool b = yes || ++a > 0; b = !yes || ++a > 0; return a;", "2.0f"},
      {"int a = 0, c = 0; bool no = false; int b = no ? a++ : c == 0 ? ++c : --c; return a * 10 + c;", "1.0f"},
      {"int a = 1; bool b = (1 > 2) && ++a > 0; return a;", "1.0f"},
      {"int i = -1; return i + (int)mul(0.5, 1.0);", "-1.0f"},
      {"return -8 >> 28u;", "15.0f"},
      {"return -8 >> 2;", "-2.0f"},
      {"uint n = 28; return ((1 - 9) >> n++) + n;", "44.0f"},
      {"int n = 2; return -8 >> n;", "-2.0f"},
      {"int x = 1; return x * -8 >> 2u;", "-2.0f"},
      {"float a[1 << n] = {1, 2, 3, 4}; return a[3];", "4.0f", "static const uint n = 2;"},
      {"return (int)(4.35 * 100);", "434.0f"},
      {"return (int)(4.35f * 100);", "435.0f"},
      {"return (int)(4.35h * 100);", "435.0f"},
      {"return (int)(float)16777217 - (int)float(16777219);", "-4.0f"},
      {"int i = k * 100; return i;", "435.0f", "static const float one = 1, k = 4.35;"},
      {"return (int)(k[1].x * 100);", "435.0f", "static const float2 k[2] = {float2(1, 2), float2(4.35, 0)};"},
      {"return (int)(l.a * 100);", "435.0f", "struct L { float a; }; static const L l = {4.35};"},
      {"return 0.1f + 0.2f == 0.3f;", "1.0f"},
      {"float x; f(x); return x + k;", "5.0f", "static const float k = 2; void f(out float k) { k = 3; }"},
      {"return f();", "1.5f", "static const float k = 3; float f(float x = k / 2.0f) { return x; }"},
      {"float a[n] = {1, 2}; return a[1];", "2.0f", "static const int n = int(2.0f);"},
      {"return '1';", "49.0f"},
      {"count += 2; return count;", "2.0f", "static int count;"},
  };
  for (const auto& [body, value, head] : kRows) checkMentions(fragment(head, body), {fmt::format(" = {};", value)});
}

TEST_CASE("HLSL source: a Vulkan attribute is honoured or refused, never ignored") {
  std::string head = "struct P { [[vk::offset(12)]] float a; [[vk::offset(0x14)]] float3 b; float c; };\n";
  checkMentions(spirvOf("a.frag.hlsl", head + "[[vk::push_constant]] P p; float main() : SV_Target { return p.c; }"),
                {"0 Offset 12", "1 Offset 20", "2 Offset 32"});
  checkMentions(fragment(head + "StructuredBuffer<P> p;", "return p[0].c;"), {"a.frag.hlsl:1: error:", "vk::offset"});
  checkMentions(fragment("[[vk::image_format(\"r8\")]] RWTexture2D<float> i;", "return 0;"), {"vk::image_format"});
}

TEST_CASE("HLSL source: a register whose binding would wrap around is refused") {
  CHECK(mentions(
      compile("a.comp.hlsl",
              "RWBuffer<float> o : register(u1073741824); [numthreads(1, 1, 1)] void main() { o[0] = 1; }", "spirv"),
      "register u1073741824 is too high"));
}

TEST_CASE("HLSL source: a mantissa has no sign") {
  CHECK(
      mentions(spirvOf("a.frag.hlsl", "float main(float x : X) : SV_Target { float e; return frexp(x, e); }"), "FAbs"));
}

TEST_CASE("HLSL source: what glslang would get wrong is refused, and dxc is named") {
  checkMentions(fragment("", "return -64 >> 34;"), {"a.frag.hlsl:2: error:", "a shift of an untyped literal"});
  checkMentions(
      compile("a.comp.hlsl", "static const uint n = 4.35f * 100; [numthreads(n, 1, 1)] void main() {}", "hlsl"),
      {"an attribute that is worked out from a float"});
  checkMentions(fragment("", "float2 a[] = {1, 2, 3, 4}; return a[1].x;"), {"from a flat list"});
  checkMentions(fragment("", "return msad4(1u, uint2(2, 3), (uint4)0).x;"), {"cannot translate msad4"});
  checkMentions(fragment("template <class T> T twice(T x) { return x + x; }", "return twice(1.0);"),
                {"a.frag.hlsl:1: error:", "SPIR-V from dxc is accepted"});
  checkMentions(compile("a.frag.hlsl", "float main(uint rate : SV_ShadingRate) : SV_Target { return rate; }", "spirv"),
                {"cannot translate SV_SHADINGRATE"});
}

TEST_CASE("HLSL source: a refusal in an included file names its line") {
  ScratchDirectory scratch;
  scratch.write("far.hlsli", "#pragma once\n\nint far() { return 1 << 40; }\n");
  scratch.write("near.hlsli", "#pragma once\nint near() { return 1; }\n");
  auto including = [&](std::string_view name) {
    return compile(
        scratch / "a.frag.hlsl",
        fmt::format("#include \"{0}.hlsli\"\n#include \"{0}.hlsli\"\nint main() : SV_Target {{ return {0}(); }}", name),
        "hlsl");
  };
  checkMentions(including("far"), {"far.hlsli:3: error:"});
  checkMentions(including("near"), {" = 1;"});
}

TEST_CASE("HLSL source: row_major holds in a ConstantBuffer and through a typedef") {
  std::string head = "struct Bone { row_major float3x4 pose; }; typedef row_major float3x4 Pose;";
  std::string glsl = fragment(head + "ConstantBuffer<Bone> bone; cbuffer More { Pose other; }",
                              "return bone.pose[0].x + other[0].x;", "ir");
  CHECK(countOf(glsl, "ColMajor") == 2);
  CHECK(!mentions(glsl, "RowMajor"));
  checkMentions(fragment(head + "ConstantBuffer<Bone> bones[2];", "return 0;"), {"an array of ConstantBuffer<T>"});
}

TEST_CASE("HLSL source: system values and methods that glslang misreads") {
  std::string spirv = spirvOf("a.frag.hlsl", R"(
    Texture2D<float> shadow; SamplerComparisonState compare; static float sum;
    float4 main(inout uint coverage : SV_Coverage, uint view : SV_ViewID) : SV_Target {
      coverage &= view;
      sum += WavePrefixSum(1.0);
      return shadow.GatherCmp(compare, sum, 0.5);
    })",
                              unoptimised());
  CHECK(countOf(spirv, "BuiltIn SampleMask") == 2);
  checkMentions(spirv, {"BuiltIn ViewIndex", "ExclusiveScan", "Private %float_0"});
  CHECK(!mentions(spirv, "Bias"));
  CHECK(!mentions(spirv, "sheen_"));
}

TEST_CASE("HLSL source: register classes take turns in Vulkan, and stay in Direct3D and Metal") {
  std::string source = R"(
    cbuffer Tint : register(b0) { float4 tint; }
    Texture2D first : register(t0), layers[2] : register(t1, space2), loose;
    [[vk::binding(20, 1)]] Texture2D placed : register(t7);
    SamplerState smooth : register(s0);
    float4 main() : SV_Target { return tint + first.Sample(smooth, 0) + layers[1][int2(0, 0)] + loose[int2(0, 0)] + placed[int2(0, 0)]; })";
  checkMentions(spirvOf("a.frag.hlsl", source),
                {"%first Binding 1", "%smooth Binding 2", "%layers Binding 5", "%layers DescriptorSet 2",
                 "%loose Binding 5", "%placed Binding 20", "%placed DescriptorSet 1"});
  checkMentions(spirvOf("a.frag.hlsl", source, {.source = {.separatesRegisterClasses = false}}),
                {"%first Binding 0", "%smooth Binding 0"});
  checkMentions(compile("a.frag.hlsl", source, "hlsl"),
                {"Tint : register(b0, space0)", "first : register(t0, space0)", "layers[2] : register(t1, space2)",
                 "loose : register(t1, space0)", "placed : register(t7, space0)", "smooth : register(s0, space0)"});
  checkMentions(compile("a.frag.hlsl", source, "msl"), {"first [[texture(0)]]", "[[sampler(0)]]"});
}

TEST_CASE("HLSL source: a varying's location follows from its semantic") {
  checkMentions(spirvOf("a.vert.hlsl", R"(
    struct V { float3 normal : NORMAL; float2 uv[2] : TexCoord1; float fog : FOG; [[vk::location(7)]] float own : OWN; };
    void main(float3 a : NORMAL, float3 b : POSITION, out V v) { v = (V)0; v.normal = a + b; })"),
                {"%a Location 0", "%b Location 1", "%v_normal Location 10", "%v_uv_0_ Location 1",
                 "%v_uv_1_ Location 2", "%v_fog Location 26", "%v_own Location 7"});
  checkMentions(
      spirvOf("a.frag.hlsl", "float main(float fog : fog0, float2 uv : TEXCOORD2) : SV_Target { return fog + uv.x; }"),
      {"%fog Location 26", "%uv Location 2"});
}

TEST_CASE("HLSL source: -g keeps the text as it was written") {
  std::string spirv = spirvOf("a.frag.hlsl", "float main(float x : X) : SV_Target { return x % 2; /* odd */ }",
                              {.source = {.keepsLines = true}});
  checkMentions(spirv, {"x % 2; /* odd */"});
  CHECK(!mentions(spirv, "sheen_"));
}

}  // namespace sheen::test
