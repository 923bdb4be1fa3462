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

TEST_CASE("run: a gather takes one texel from each of four offsets") {
  checkRuns("gather.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 greens;
    layout(binding = 0) uniform sampler2D map;
    const ivec2 kOffsets[4] = ivec2[](ivec2(-3, 1), ivec2(2, 5), ivec2(7, -8), ivec2(0, -2));
    void main() { greens = textureGatherOffsets(map, uv, kOffsets, 1); })");
}

TEST_CASE("run: a query for the level of detail has a clamped and an unclamped half") {
  checkRuns("level.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 levels;
    layout(binding = 0) uniform sampler2D map;
    void main() { levels = vec4(textureQueryLod(map, uv * 100), textureQueryLod(map, uv / 100)); })",
            {.hlslNeedsDxc = true});
}

// glslang reads WavePrefixSum as inclusive.
TEST_CASE("run: inclusive and exclusive subgroup scans, and ballots") {
  checkRuns("scans.comp", R"(#version 450
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Data { uvec4 data[][3]; };
    void main() {
      uint id = gl_GlobalInvocationID.x, x = data[id][0].x;
      uvec4 odd = subgroupBallot(x % 2 == 1 || gl_SubgroupInvocationID == 2);
      data[id][0] = uvec4(subgroupInclusiveAdd(x), subgroupExclusiveAdd(x), subgroupInclusiveMul(x), subgroupXor(x));
      data[id][1] = uvec4(subgroupBallotBitCount(odd), subgroupBallotExclusiveBitCount(odd), subgroupBallotFindLSB(odd),
                          subgroupBallotFindMSB(odd));
      data[id][2] = uvec4(gl_SubgroupEqMask.x, gl_SubgroupLtMask.x, gl_SubgroupID, gl_NumSubgroups);
    })",
            {.hlslNeedsDxc = true});
}

TEST_CASE("run: signed arithmetic wraps, and stays signed") {
  checkRuns("wrap.comp", R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { ivec4 data[][3]; };
    int below(int x) { return x < -5 ? x - 1 : x * -3; }
    void main() {
      uint id = gl_GlobalInvocationID.x;
      int n = data[id][0].x, m = data[id][0].y;
      int product = n * m, sum = 0;
      for (int i = -2; i < (m & 7); i++) {
        if (i == (n & 3)) continue;
        sum -= (i - 3) / 2 + (n - i >> 29);
      }
      data[id][0] = ivec4((n * n * 15731 + 789221) & 0x7fffffff, n * 1103515245 / 1103515245, product >> 31, sum);
      data[id][1] = ivec4(-n >> 4, n + m > n, float((n >> 20) - 4000), below(n) / 7 + below(m) / 9);
      data[id][2] = ivec4(min(n + 1, m - 1), (ivec2(n, m) >> 8) / (-3 - (m & 1)), uint(n - m) >> 3);
    })",
            {.workload = {.integers = {INT32_MIN, INT32_MAX}}});
}

TEST_CASE("run: a choice between two integer literals is an int") {
  checkRuns("literals.comp", R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { ivec4 data[][2]; };
    void main() {
      uint id = gl_GlobalInvocationID.x;
      bool c = data[id][0].x > 3, d = data[id][0].y > 3;
      data[id][0] = ivec4(findMSB(c ? -7 : 9), sign(c ? -1 : 2), bitfieldExtract(c ? -5 : 77, 1, 3), (c ? -9 : 9) >> 1);
      data[id][1] = ivec4(abs(c ? -3 : 4), (c ? 0x7fffffff : 5) + (d ? 1 : 2) > 0, bitfieldExtract(c ? 5u : 77u, 1, 3), 0);
    })");
}

TEST_CASE("run: a vector is read whole before it is stored over") {
  checkRuns("turn.comp", R"(#version 450
    layout(binding = 0) buffer Data { vec4 data[]; };
    void main() { data[gl_WorkGroupID.x] = data[gl_WorkGroupID.x].wxyz * 2; })");
}

TEST_CASE("run: a texture whose register an array covers") {
  checkRuns("displaced.frag", R"(#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    layout(binding = 0) uniform sampler2D layers[2];
    layout(binding = 1) uniform sampler2D mask;
    void main() { colour = texture(layers[1], uv) + 2 * texture(mask, uv); })");
}

TEST_CASE("run: an index that the optimiser finds to be out of range, in code that never runs") {
  checkRuns("range.comp", R"(#version 450
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Data { vec4 data[]; };
    void main() {
      vec4 v = data[gl_GlobalInvocationID.x];
      float table[3] = float[](v.x, v.y, v.z);
      int beyond = 5;
      data[gl_GlobalInvocationID.x].x = v.w > 2 ? table[beyond] + v[beyond] : table[int(v.w * 2)] + 1;
    })");
}

}  // namespace sheen::test
