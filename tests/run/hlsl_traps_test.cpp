// Operations whose obvious spelling in HLSL compiles, and computes something else.
#include <doctest/doctest.h>

#include <regex>

#include "tests/compiler/compile.h"
#include "tests/run/check_runs.h"

namespace sheen::test {

// GLSL has one spelling for each, so the module is edited to hold the other.
TEST_CASE("run: ordered and unordered comparisons differ on NaN") {
  std::string assembly = disassemble(compile("a.comp", R"(#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { uvec4 data[]; };
    void main() {
      uvec2 bits = data[gl_GlobalInvocationID.x].xy;
      vec2 v = uintBitsToFloat(mix(bits << 23, uvec2(0x7fc00000), greaterThan(bits, uvec2(5))));
      data[gl_GlobalInvocationID.x].z = uint(v.x == v.y) + 2 * uint(v.x != v.y) + 4 * uint(v.x < v.y) +
                                        8 * uint(v.x <= v.y) + 16 * uint(v.x > v.y) + 32 * uint(v.x >= v.y);
    })",
                                             "spirv"));
  checkModuleRuns("usual.spv", assemble(assembly));
  assembly = std::regex_replace(assembly, std::regex("OpFOrd"), "OpFUnord");
  assembly = std::regex_replace(assembly, std::regex("OpFUnordNotEqual"), "OpFOrdNotEqual");
  REQUIRE(assembly.find("OpFUnordLessThan ") != std::string::npos);
  checkModuleRuns("rare.spv", assemble(assembly));
}

TEST_CASE("run: a quotient of two signs is a float") {
  checkRuns("signs.comp", R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { vec4 data[]; };
    void main() {
      vec4 v = data[gl_GlobalInvocationID.x];
      data[gl_GlobalInvocationID.x].xyz = vec3(sign(v.x) / (sign(v.y) + sign(v.y)), sign(v.zw) / (sign(v.xy) + sign(v.xy)));
    })",
            {.workload = {.floats = {-2, 2}}});
}

TEST_CASE("run: frexp keeps the sign of the mantissa") {
  checkRuns("frexp.comp", R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { vec4 data[]; };
    void main() {
      vec4 v = data[gl_GlobalInvocationID.x];
      ivec2 exponent;
      vec2 mantissa = frexp(vec2(v.x * 1000, v.y < 0 ? 0 : v.z / 1000), exponent);
      data[gl_GlobalInvocationID.x] = vec4(mantissa, exponent);
    })",
            {.workload = {.floats = {-2, 2}}});
}

TEST_CASE("run: a depth comparison keeps its level, bias and gradients") {
  std::string head = R"(#version 450
    layout(location = 0) in vec3 p;
    layout(location = 0) out float lit;
    layout(binding = 0) uniform sampler2DShadow shadow;
    void main() { lit = )";
  for (const char* call : {"textureLod(shadow, p, 2)", "texture(shadow, p, 3)",
                           "textureGrad(shadow, p, vec2(0.125, 0), vec2(0, 0.125))"}) {
    checkRuns("compare.frag", head + call + "; }", {.hlslNeedsDxc = true});
  }
}

// lavapipe 22.3 gets a depth gather with four offsets wrong, so the reference gathers four times.
TEST_CASE("run: a gather takes one texel from each of four offsets") {
  std::string head = R"(#version 450
    layout(location = 0) in vec3 p;
    layout(location = 0) out vec4 results[2];
    layout(binding = 0) uniform sampler2D map;
    layout(binding = 1) uniform sampler2DShadow shadow;
    const ivec2 kOffsets[4] = ivec2[](ivec2(-3, 1), ivec2(2, 5), ivec2(7, -8), ivec2(0, -2));
    #define lit(i) textureGatherOffset(shadow, p.xy, p.z, kOffsets[i]).w
    void main() {
      results[0] = textureGatherOffsets(map, p.xy, kOffsets, 1);
      results[1] = )";
  checkRuns("gather.frag", head + "textureGatherOffsets(shadow, p.xy, p.z, kOffsets); }",
            {.reference = head + "vec4(lit(0), lit(1), lit(2), lit(3)); }"});
}

TEST_CASE("run: a query for the level of detail has a clamped and an unclamped half") {
  checkRuns("level.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 levels;
    layout(binding = 0) uniform sampler2D map;
    void main() { levels = vec4(textureQueryLod(map, uv * 100), textureQueryLod(map, uv / 100)); })",
            {.hlslNeedsDxc = true});
}

}  // namespace sheen::test
