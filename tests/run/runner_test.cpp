// The runner itself: it must compute what is known, and notice each kind of mistake that a compiler could make.
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <regex>

#include "tests/run/compare.h"
#include "tests/run/variants.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

Reference referenceFor(const std::string& name, const std::string& source) {
  return {peers::wordsOf(runGlslang(source, {.stage = stageFromFileName(name).value()}).spirv), {}};
}

bool isVariedShader(const std::string& name, const std::string& source) {
  Reference reference = referenceFor(name, source);
  return isVaried(reference.workload, reference.outputs);
}

const std::string kCompute = R"(#version 450
  layout(local_size_x = 8) in;
  layout(binding = 0) buffer Data { uint values[]; };
  void main() { values[gl_GlobalInvocationID.x] += 1000000 * (gl_GlobalInvocationID.x + 1); })";

const std::string kFragment = R"(#version 450
  layout(location = 0) in vec2 uv;
  layout(location = 1) in vec2 tint;
  layout(location = 0) out vec4 colour;
  layout(set = 1, binding = 2) uniform sampler2D image;
  layout(binding = 0, column_major) uniform Block { mat2 turn; };
  layout(push_constant) uniform Push { float gain; float bias; };
  void main() {
    if (gl_FragCoord.xy == vec2(3.5)) discard;
    colour = textureLod(image, turn * uv, 1.0) * gain + tint.xyxy;
    gl_FragDepth = 0.5 * uv.x;
  })";

const std::string kVertex = R"(#version 450
  layout(location = 0) in vec3 place;
  layout(location = 2) in ivec2 bones;
  layout(location = 1) out vec2 uv;
  layout(location = 3) out int bone;
  layout(binding = 0) uniform Camera { mat4 project; };
  void main() {
    gl_Position = project * vec4(place, 1);
    uv = place.xy;
    bone = bones.y + gl_VertexIndex;
  })";

Verdict::Kind verdictWithMistake(const std::string& name, const std::string& source, const std::string& right,
                                 const std::string& wrong, Target::Language language = Target::Language::Spirv) {
  std::string mistaken = std::string(source).replace(source.find(right), right.size(), wrong);
  return runVariant({name, mistaken, language}, referenceFor(name, source)).kind;
}

}  // namespace

TEST_CASE("run: a compute shader gives known values, and leaves the rest alone") {
  Reference reference = referenceFor("a.comp", kCompute);
  Words expected = reference.workload.resources[0].words;
  for (uint32_t i = 0; i < 32; ++i) expected[i] += 1000000 * (i + 1);
  CHECK(reference.outputs[0] == expected);
}

TEST_CASE("run: a seeded mistake is noticed") {
  using enum Verdict::Kind;
  CHECK(verdictWithMistake("a.comp", kCompute, "+=", "+=") == Same);
  CHECK(verdictWithMistake("a.comp", kCompute, "+=", "+= 1 +") == Different);
  CHECK(verdictWithMistake("a.frag", kFragment, "gain +", "gain +") == Same);
  for (auto [right, wrong] : {std::pair{"gain +", "gain * 1.001 +"},
                              {"gain +", "bias +"},
                              {"column_major", "row_major"},
                              {"in vec2 uv", "noperspective in vec2 uv"},
                              {"tint.xyxy", "uv.xyxy"},
                              {"uv, 1.0", "uv, 0.0"},
                              {"discard", ""},
                              {"0.5 * uv.x", "0.5 * uv.y"}}) {
    INFO(std::string(wrong));
    CHECK(verdictWithMistake("a.frag", kFragment, right, wrong) == Different);
  }
}

TEST_CASE("run: a seeded mistake in a vertex or fragment shader is noticed in each target") {
  using enum Target::Language;
  std::string fragment = std::regex_replace(kFragment, std::regex(".*sampler2D.*"), "");
  fragment = std::regex_replace(fragment, std::regex(R"(textureLod\(.*?\))"), "(turn * uv).xyyx");
  for (Target::Language language : {Spirv, OpenGl, Hlsl, Msl}) {
    INFO(Target{language}.name());
    CHECK(verdictWithMistake("a.vert", kVertex, "place.xy", "place.xy", language) == Verdict::Kind::Same);
    for (auto [right, wrong] : {std::pair{"place, 1", "place, 0"}, {"place.xy", "place.xz"}, {"bones.y", "bones.x"}})
      CHECK(verdictWithMistake("a.vert", kVertex, right, wrong, language) == Verdict::Kind::Different);
  }
  CHECK(verdictWithMistake("a.frag", fragment, "gain +", "gain +", Msl) == Verdict::Kind::Same);
  for (auto [right, wrong] :
       {std::pair{"in vec2 uv", "noperspective in vec2 uv"}, {"discard", ""}, {"0.5 * uv.x", "0.5 * uv.y"}})
    CHECK(verdictWithMistake("a.frag", fragment, right, wrong, Msl) == Verdict::Kind::Different);
}

TEST_CASE("run: a blank, uniform or undefined result is not taken for evidence") {
  std::string start = "#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() ";
  CHECK(isVariedShader("a.frag", start + "{ c = v; }"));
  CHECK_FALSE(isVariedShader("a.frag", start + "{ discard; }"));
  CHECK_FALSE(isVariedShader("a.frag", start + "{ c = vec4(1, 2, 3, 4); }"));
  CHECK_FALSE(isVariedShader("a.frag", start + "{ c = sqrt(-v); }"));
}

TEST_CASE("run: a NaN or an infinity matches only its like") {
  Workload workload{.resources = {{.words = {0}, .isFloat = {true}}}};
  auto isMatch = [&](float expected, float actual) {
    return compareOutputs(workload, {{std::bit_cast<uint32_t>(expected)}}, {{std::bit_cast<uint32_t>(actual)}}).empty();
  };
  CHECK(isMatch(NAN, -NAN));
  CHECK_FALSE(isMatch(1, NAN));
  CHECK_FALSE(isMatch(NAN, 1));
  CHECK_FALSE(isMatch(INFINITY, 1e38F));
  CHECK_FALSE(isMatch(INFINITY, -INFINITY));
}

}  // namespace sheen::test
