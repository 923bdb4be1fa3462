#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

const std::string kRed = "#version 450\nout vec4 colour;\nvoid main() { colour = vec4(1, 0, 0, 1); }\n";

std::string asUtf16(std::string_view ascii, bool bigEndian) {
  std::string bytes = bigEndian ? "\xfe\xff" : "\xff\xfe";
  for (char c : ascii) bytes += bigEndian ? std::string{0, c} : std::string{c, 0};
  return bytes;
}

}  // namespace

TEST_CASE("source: an error names the file and line, and quotes it") {
  CHECK(compile("a.frag", "#version 450\nvoid main() {\n  nowhere = 1;\n}\n", "spirv")
            .starts_with("a.frag:3: error: 'nowhere' : undeclared identifier\n    3 |   nowhere = 1;\n"));
}

TEST_CASE("source: a refusal points at the line that needs the feature") {
  CHECK(compile("a.frag.hlsl", R"(Texture2D a, b;
SamplerState s;
float4 main(float2 uv : UV) : SV_Target {
  Texture2D t = a;
  if (uv.x > 0) t = b;
  return t.Sample(s, uv);
})",
                "spirv")
            .starts_with("a.frag.hlsl:6: error: a texture, sampler or buffer is chosen at run time"));
}

TEST_CASE("source: the stage comes from -S, then the pragma, then the name") {
  std::string pragma =
      "#version 450\n#if 0\n#pragma shader_stage(vertex)\n#endif\n#pragma shader_stage(compute)\nvoid main() {}\n";
  CHECK(mentions(compile("a.FRAG.glsl", kRed, "ir"), "entry Fragment"));
  CHECK(mentions(compile("a.frag", pragma, "ir"), "entry GLCompute"));
  CHECK(mentions(compile("a.frag", pragma, "ir", {.source = {.stage = spv::ExecutionModel::Vertex}}), "entry Vertex"));
  CHECK(mentions(compile("a.glsl", kRed, "ir"), "the stage is unknown"));
}

TEST_CASE("source: includes are found beside their includer, then through -I, and errors in them name them") {
  ScratchDirectory scratch;
  scratch.write("near/a.h", "#include \"b.h\"\n#include <far.h>\n");
  scratch.write("near/b.h", "const float kNear = SCALE;\n");
  scratch.write("include/far.h", "const float kFar = 3.0;\n");
  std::string name = (scratch / "main.frag").string();
  std::string source = "#version 450\n#include \"near\\a.h\"\nout float v;\nvoid main() { v = kNear * kFar; }\n";
  LoadOptions options{.source = {.defines = {"SCALE=2.0"}, .includeDirectories = {(scratch / "include").string()}}};
  CHECK(mentions(compile(name, source, "glsl", options), "v = 6.0;"));

  options.source.defines.clear();
  CHECK(mentions(compile(name, source, "glsl", options),
                 "near/b.h:1: error: 'SCALE' : undeclared identifier\n    1 | const"));
  scratch.write("near/a.h", "#include \"a.h\"\n");
  CHECK(mentions(compile(name, source, "glsl", options), "includes nest deeper than the limit"));
}

TEST_CASE("source: a definition cannot add lines") {
  CHECK(mentions(compile("a.frag", kRed, "glsl", {.source = {.defines = {"A=1\n#error"}}}), "must be one line"));
}

TEST_CASE("source: a byte-order mark or UTF-16 changes nothing") {
  std::string clean = compile("a.frag", kRed, "spirv");
  REQUIRE(judgeSpirv(clean) == "");
  CHECK(compile("a.frag", "\xef\xbb\xbf" + kRed, "spirv") == clean);
  CHECK(compile("a.frag", asUtf16(kRed, false), "spirv") == clean);
  CHECK(compile("a.frag", asUtf16(kRed, true), "spirv") == clean);
  CHECK(mentions(compile("a.frag", asUtf16(kRed, false).substr(2), "spirv"), "UTF-16 with a byte-order mark"));
}

TEST_CASE("source: a character that only looks like a space is named") {
  CHECK(compile("a.frag", "#version 450\n// \xc2\xa0\nvoid\xc2\xa0main() {}", "spirv")
            .starts_with("a.frag:3: error: the character U+00A0 is allowed only in a comment\n"));
  CHECK(mentions(compile("a.spv", kRed, "spirv"), "not a SPIR-V binary"));
}

TEST_CASE("source: missing bindings and locations are assigned") {
  std::string glsl = compile("a.frag", R"(#version 450
    layout(binding = 0) uniform sampler2D first;
    uniform sampler2D second;
    in vec2 uv;
    in vec2 shift;
    out vec4 colour;
    void main() { colour = texture(first, uv) + texture(second, shift); })",
                             "glsl");
  CHECK(mentions(glsl, "binding = 1) uniform sampler2D second;"));
  CHECK(mentions(glsl, "layout(location = 1) in vec2 shift;"));
}

TEST_CASE("source: HLSL's textures in structs, parameters and results are resolved even at -O0") {
  std::string source = R"(Texture2D albedo;
    SamplerState linearClamp;
    struct Material { Texture2D map; SamplerState how; float gain; };
    Material pick() { Material m; m.map = albedo; m.how = linearClamp; m.gain = 2; return m; }
    float4 shade(Material m, float2 uv) { return m.map.Sample(m.how, uv) * m.gain; }
    float4 ps(float2 uv : UV) : SV_Target { return shade(pick(), uv); })";
  LoadOptions options{.source = {.entryPoint = "ps"}, .optimise = false};
  CHECK(judgeSpirv(compile("a.frag.hlsl", source, "spirv", options)) == "");
  CHECK(mentions(compile("a.frag.hlsl", source, "glsl", options), "sampler2D(albedo, linearClamp)"));
  CHECK(mentions(compile("a.frag.hlsl", source, "spirv"), "there is no entry point 'main'"));
}

TEST_CASE("source: HLSL that glslang mistranslates is refused only where it matters") {
  std::string head = "float2x2 m;\nfloat2 main() : SV_Target {\n  float2 diagonal = m._11_22;\n  return ";
  CHECK(judgeSpirv(compile("a.frag.hlsl", head + "m[0]; }", "spirv", unoptimised())) == "");
  CHECK(compile("a.frag.hlsl", head + "diagonal; }", "spirv")
            .starts_with("a.frag.hlsl:3: error: glslang cannot translate"));
}

TEST_CASE("source: HLSL's attribute evaluation and texture offsets are traced to inputs and constants") {
  std::string source = R"(Texture2D t;
    SamplerState s;
    float4 tap(float2 uv, int2 offset) { return t.Sample(s, uv, offset); }
    float4 main(float3 uv : UV) : SV_Target { return tap(EvaluateAttributeAtCentroid(uv.zx), int2(1, -2)); })";
  CHECK(judgeSpirv(compile("a.frag.hlsl", source, "spirv", unoptimised())) == "");
  std::string glsl = compile("a.frag.hlsl", source, "glsl");
  CHECK(mentions(glsl, "uv_1 = interpolateAtCentroid(uv).zx;"));
  CHECK(mentions(glsl, "uv_1, ivec2(1, -2))"));
}

TEST_CASE("source: a very long expression compiles, and a longer one is refused by its limit") {
  auto sumOf = [](size_t terms) {
    std::string source = "#version 450\nlayout(location = 0) in float x;\nout float v;\nvoid main() { v = x";
    while (--terms > 0) source += "+x";
    return compile("a.frag", source + "; }", "spirv");
  };
  CHECK(judgeSpirv(sumOf(45'000)) == "");
  CHECK(sumOf(300'000).starts_with("a.frag:4: error: the source has more than the limit of 200000 operators"));

  std::string nested = "x";
  for (int i = 0; i < 30; ++i) nested.insert(0, "TWICE(").append(")");
  CHECK(mentions(compile("a.frag", "#define TWICE(a) a + a\nvoid main() { " + nested + "; }", "spirv"), "limit of"));
}

TEST_CASE("source: macros that multiply are refused wherever they are defined") {
  ScratchDirectory scratch;
  auto isRefused = [&](const std::string& start, const std::string& value, std::vector<std::string> defines = {}) {
    std::string source = "#version 450\n" + start + "\nvoid main() { int x = 1; x = " + value + "; }";
    return mentions(compile(scratch / "a.comp", source, "spirv", {.source = {.defines = std::move(defines)}}),
                    "limit of");
  };
  std::string nested = "x";
  std::string chain = "#define M0 x\n";
  for (int i = 0; i < 30; ++i) {
    nested.insert(0, "TWICE(").append(")");
    scratch.write(fmt::format("{}.h", i), fmt::format("#define M{0} M{1} + M{1}\n", i + 1, i));
    chain += fmt::format("#include \"{}.h\"\n", i);
  }
  scratch.write("twice.h", "#define TWICE(a) a + a\n");
  CHECK_FALSE(isRefused("#include \"twice.h\"", "TWICE(TWICE(x))"));
  CHECK(isRefused("#include \"twice.h\"", nested));
  CHECK(isRefused("", nested, {"TWICE(a)=a + a"}));
  CHECK(isRefused("#if 1\n#define TWICE(a) a + a\n#else\n#define TWICE(a) a\n#endif", nested));
  CHECK(isRefused(chain, "M30"));
  CHECK(isRefused("#define SUM(a) a + a\n#define TWICE SUM", nested));
  CHECK(isRefused("#define SUM(a) a + a\n#define TWICE(a) SUM(a)", nested));
  CHECK(isRefused("#define SUM(a) a + a\n#define CALL(f, a) f(a)\n#define TWICE(a) CALL(SUM, a)", nested));
}

TEST_CASE("source: structs that double at each level are refused") {
  std::string source = "#version 450\nstruct S0 { float a; };\n";
  for (int i = 0; i < 40; ++i) source += fmt::format("struct S{} {{ S{} a, b; }};\n", i + 1, i);
  CHECK(mentions(compile("a.comp", source + "void main() { S40 s; }", "spirv"), "members in one struct"));
}

TEST_CASE("source: HLSL's remainder truncates and its shifts are masked") {
  std::string ir = compile(
      "a.frag.hlsl",
      "float main(float2 x : X, nointerpolation int2 n : N) : SV_Target { return x.x % x.y + (n.x << n.y); }", "ir");
  CHECK(mentions(ir, "FRem"));
  CHECK(mentions(ir, ", 31\n"));
}

}  // namespace sheen::test
