#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <set>

#include "tests/compiler/compile.h"
#include "tests/run/check_runs.h"
#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/opengl_host.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

// The stages share no resource, call different blocks by one name, and disagree on the names and number of varyings.
// Of the four triangles in each instance, one faces away, and the others cut through those of other instances.
const std::string kSceneVertices = R"(#version 450
  layout(set = 0, binding = 0) uniform Settings { vec4 spread; mat2 turn; };
  layout(set = 0, binding = 2) uniform sampler2D picture;
  layout(push_constant) uniform Push { float sizes[3]; };
  layout(location = 0) out vec2 uv;
  layout(location = 1) out vec3 omitted;
  layout(location = 2) out Extra { int instance; vec3 tint; } extra;
  const vec3 kCorners[12] = vec3[](
      vec3(-0.9, -0.8, 0.1), vec3(-0.7, 0.3, 0.9), vec3(0.2, -0.6, 0.5),   vec3(0.1, 0.0, 0.8), vec3(-0.2, 0.7, 0.2), vec3(0.6, 0.4, 0.4),
      vec3(-0.8, 0.1, 0.05), vec3(0.5, 0.2, 0.05), vec3(-0.6, 0.8, 0.05),  vec3(0.0, -0.9, -0.4), vec3(0.1, -0.1, 0.6), vec3(0.7, -0.7, 0.3));
  void main() {
    vec3 corner = kCorners[gl_VertexIndex];
    float step = float(gl_InstanceIndex - 4);
    vec2 position = corner.xy * (0.8 + 0.2 * sizes[gl_InstanceIndex % 3]) + step * 0.15 * (spread.xy + 0.5);
    uv = turn * corner.xy;
    omitted = corner;
    extra.instance = gl_InstanceIndex;
    extra.tint = texelFetch(picture, ivec2(gl_VertexIndex, 0), 0).rgb;
    gl_Position = vec4(round(position * 64.0) / 64.0, corner.z + step * (0.3 - corner.z) * 0.37, 1.0) * (1.0 + float(gl_VertexIndex & 1));
  })";

const std::string kScenePixels = R"(#version 450
  layout(set = 0, binding = 1) uniform Settings { vec4 spread; };
  layout(set = 1, binding = 0) uniform texture2D picture;
  layout(set = 1, binding = 1) uniform sampler smoothly;
  layout(push_constant) uniform Push { layout(offset = 16) vec4 light; };
  layout(location = 0) in vec2 coordinate;
  layout(location = 2) flat in int number;
  layout(location = 3) in vec3 shade;
  layout(location = 0) out vec4 colour;
  void main() {
    colour = vec4(shade * light.rgb + spread.xyz * textureLod(sampler2D(picture, smoothly), coordinate * 0.1, 2.0).rgb, number);
  })";

// Gives the scene's resources, and a depth buffer.
const std::string kBothStages = R"(#version 450
  layout(set = 0, binding = 0) uniform A { vec4 a[3]; };
  layout(set = 0, binding = 1) uniform B { vec4 b; };
  layout(set = 0, binding = 2) uniform sampler2D c;
  layout(set = 1, binding = 0) uniform texture2D d;
  layout(set = 1, binding = 1) uniform sampler e;
  layout(push_constant) uniform F { vec4 f[2]; };
  layout(location = 0) out vec4 colour;
  void main() { gl_FragDepth = 0.0; })";

Words moduleOf(const std::string& source, spv::ExecutionModel stage) {
  GlslangResult result = runGlslang(source, {.stage = stage});
  REQUIRE(result.complaint == "");
  return peers::wordsOf(result.spirv);
}

Workload makeScene() {
  Workload scene = makeWorkload(moduleOf(kBothStages, Fragment));
  scene.otherStages[Vertex] = moduleOf(kSceneVertices, Vertex);
  scene.scene = Scene{.vertices = 12, .instances = 3, .firstInstance = 3};
  for (Resource& resource : scene.resources) {
    if (resource.isWritable()) std::ranges::fill(resource.words, std::bit_cast<uint32_t>(1.0F));
  }
  return scene;
}

// The drivers round what they interpolate differently, so only pixels that are far off count.
size_t countDifferences(const Words& expected, const Words& actual) {
  size_t count = 0;
  for (size_t i = 0; i < expected.size(); ++i)
    count += std::fabs(std::bit_cast<float>(expected[i]) - std::bit_cast<float>(actual[i])) < 0.01F ? 0 : 1;
  return count;
}

}  // namespace

TEST_CASE("run: stages that are compiled apart link in OpenGL and ES, and draw Vulkan's picture") {
  Workload scene = makeScene();
  size_t colour = scene.resources.size() - 2;
  REQUIRE(scene.resources[colour].use == Resource::Use::Colour);
  Words expected = execute(moduleOf(kScenePixels, Fragment), scene)[colour];
  std::set<float> instances;
  for (size_t i = 3; i < expected.size(); i += 4) instances.insert(std::bit_cast<float>(expected[i]));
  REQUIRE(instances == std::set{1.0F, 3.0F, 4.0F, 5.0F});

  auto differences = [&](const char* target, const EmitOptions& options, bool isFlipped) {
    std::vector<GlShader> shaders{{{Vertex}}, {{Fragment}}};
    shaders[0].code.source = compileWith(options, "a.vert", kSceneVertices, target, &shaders[0].report);
    shaders[1].code.source = compileWith(options, "a.frag", kScenePixels, target, &shaders[1].report);
    return countDifferences(expected, executeInOpenGl(shaders, scene, isFlipped)[colour]);
  };
  for (const char* target : {"glsl-330", "essl-300", "glsl-450", "essl-310"}) {
    CAPTURE(std::string(target));
    CHECK(differences(target, {.depthRange = DepthRange::ToGl}, false) == 0);
    CHECK(differences(target, {.flipsY = true, .depthRange = DepthRange::ToGl}, true) == 0);
  }
  // The scene shows each thing that can go wrong.
  CHECK(differences("glsl-330", {}, false) > 20);
  CHECK(differences("glsl-330", {.depthRange = DepthRange::ToGl}, true) > 20);
  CHECK(differences("glsl-330", {.depthRange = DepthRange::ToGl, .baseInstance = BaseRule::Zero}, false) > 20);
}

TEST_CASE("run: OpenGL pairs each texture with its samplers, and ES widens 1D textures") {
  checkRuns("pairs.frag", R"(#version 450
    #extension GL_EXT_samplerless_texture_functions : require
    layout(binding = 0) uniform texture2D image;
    layout(binding = 1) uniform sampler first;
    layout(binding = 2) uniform sampler second;
    layout(binding = 3) uniform texture2D fetched;
    layout(binding = 4) uniform sampler1D ramp;
    layout(binding = 5) uniform texture2D layers[2];
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    vec4 look(texture2D t, sampler s, vec2 at) { return textureLod(sampler2D(t, s), at, 1.0); }
    void main() {
      a = look(image, first, uv) + 2.0 * look(image, second, uv.yx) + 4.0 * look(layers[1], first, uv);
      b = texelFetch(fetched, ivec2(gl_FragCoord.xy), 0) + textureProjLod(ramp, uv + 1.0, 0.0) +
          texelFetchOffset(ramp, int(gl_FragCoord.x) / 4, 1, 2) + float(textureSize(ramp, 1));
    })",
            {.openGl = RunOptions::OpenGl::Required});
}

TEST_CASE("run: an integer varying is flat on both sides in OpenGL") {
  checkRuns("flat.frag", R"(#version 450
    layout(location = 1) flat in ivec4 cell;
    layout(location = 0) out ivec4 result;
    void main() { result = cell; })",
            {.workload = {.integers = {1, 1000}}, .openGl = RunOptions::OpenGl::Required});
}

TEST_CASE("run: a demoted invocation still feeds derivatives in OpenGL") {
  checkRuns("demote.frag", R"(#version 450
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
      if (int(gl_FragCoord.x) % 3 == 0) demote;
      float wave = uv.x * (helperInvocationEXT() ? 3.0 : 1.0);
      colour = vec4(dFdx(wave), uv, 1.0);
    })",
            {.hlslNeedsDxc = true, .openGl = RunOptions::OpenGl::Required});
}

}  // namespace sheen::test
