#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/msl_judge.h"

namespace sheen::test {
namespace {

std::string unjudged(const std::string& name, const std::string& source, std::string_view target = "msl") {
  return compile(name, "#version 460\n" + source, target);
}

std::string metal(const std::string& name, const std::string& source, const LoadOptions& options = {}) {
  std::string msl = compile(name, "#version 460\n" + source, "msl", options);
  CAPTURE(msl);
  CHECK(judgeMsl(msl) == "");
  return msl;
}

}  // namespace

TEST_CASE("MSL: a fragment shader reads as if written in it") {
  CHECK(metal("a.frag", R"(
    layout(set = 1, binding = 2) uniform sampler2D scene;
    layout(push_constant) uniform Blur { vec2 direction; int taps; };
    layout(location = 3) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
      vec3 sum = vec3(0);
      for (int i = 0; i < taps; i++) sum += texture(scene, uv + direction * float(i)).rgb;
      colour = vec4(sum, 1);
    })") == R"(// Metal Shading Language 2.3

#include <metal_stdlib>

using namespace metal;

struct Blur {
    float2 direction;
    int taps;
};

struct main0_in {
    float2 uv [[user(locn3)]];
};

struct main0_out {
    float4 colour [[color(0)]];
};

fragment main0_out main0(
    main0_in in [[stage_in]],
    constant Blur& blur [[buffer(30)]],
    texture2d<float> scene [[texture(2)]],
    sampler scene_sampler [[sampler(2)]]) {
    main0_out out = {};
    float3 sum = float3(0.0);
    for (int i = 0; i < blur.taps; i++) {
        sum += scene.sample(scene_sampler, in.uv + blur.direction * float(i)).xyz;
    }
    out.colour = float4(sum, 1.0);
    return out;
}
)");
}

TEST_CASE("MSL: members lie at their offsets") {
  std::string msl = metal("a.comp", R"(
    struct Light { vec3 colour; };
    layout(binding = 0, std140) buffer Scene {
      vec3 eye; float exposure; float weights[2]; mat2 turn; layout(row_major) mat4x3 view;
      Light light; layout(offset = 256) float late;
    };
    void main() { late = weights[1] + turn[1].x + (view * vec4(eye, exposure)).x + light.colour.y; })");
  checkMentions(msl,
                {"packed_float3 eye;", "array<Padded_float, 2> weights;", "float3x4 view;", "transpose(scene.view)"});
  for (auto [member, offset] :
       {std::pair("exposure", 12), {"weights", 16}, {"turn", 48}, {"view", 80}, {"light", 128}, {"late", 256}})
    msl += "static_assert(__builtin_offsetof(Scene, " + std::string(member) + ") == " + std::to_string(offset) +
           ", \"\");\n";
  CHECK(judgeMsl(msl) == "");
}

TEST_CASE("MSL: a resource gets the slot of its binding, or else the lowest free one, which the heading names") {
  std::string source = R"(
    layout(set = 0, binding = 0) uniform Unused { float unused; };
    layout(set = 0, binding = 1) buffer Cells { float value; } cells[2];
    layout(set = 1, binding = 0) uniform Camera { float zoom; } camera;
    layout(set = 1, binding = 40) buffer Results { float results[]; };
    layout(set = 0, binding = 20) uniform sampler2D far;
    void main() {
      if (false) results[1] = unused;
      results[0] = cells[1].value * camera.zoom * results.length() * textureLod(far, vec2(0), 0).x;
    })";
  for (const LoadOptions& options : {LoadOptions(), unoptimised()}) {
    checkMentions(metal("a.comp", source, options),
                  {"cells_0 [[buffer(1)]]", "cells_1 [[buffer(2)]]", "camera [[buffer(3)]]", "results [[buffer(4)]]",
                   "host [[buffer(29)]]", "host.bufferSizes[4]", "Unused& unused [[buffer(0)]]", "far [[texture(20)]]",
                   "far_sampler [[sampler(0)]]", "// camera (set 1, binding 0) is moved to buffer 3\n",
                   "// far_sampler (set 0, binding 20) is moved to sampler 0\n"});
  }
}

TEST_CASE("MSL: vertex inputs and outputs are one member for each location") {
  checkMentions(
      metal("a.vert", R"(
    layout(location = 2) in mat2 turn;
    layout(location = 0) out Block { vec2 uv; flat int layers[2]; } block;
    invariant gl_Position;
    void main() {
      block.uv = turn[1]; block.layers[gl_InstanceIndex] = gl_VertexIndex;
      gl_Position = vec4(turn[0], 0, 1); gl_ClipDistance[0] = 1;
    })"),
      {"float2 turn_1 [[attribute(3)]];", "int block_layers_1 [[user(locn2)]];", "[[position, invariant]]",
       "[[clip_distance]] [1];", "[[user(clip0)]]", "uint gl_VertexIndex [[vertex_id]]", "int(gl_VertexIndex)"});
  checkMentions(metal("a.vert", "layout(binding = 0) buffer B { int x; }; void main() { x = gl_DrawID; }"),
                {"vertex void main0(", "constant HostValues& host [[buffer(29)]]", "host.drawIndex"});
}

TEST_CASE("MSL: fragment inputs keep their interpolation, and outputs their index") {
  checkMentions(metal("a.frag", R"(
    layout(location = 0) noperspective centroid in float a;
    layout(location = 1) flat in int b;
    layout(location = 2) in vec2 c;
    layout(location = 0, index = 1) out vec4 blend;
    layout(depth_greater) out float gl_FragDepth;
    void main() { blend = vec4(a, b, interpolateAtCentroid(c)); gl_FragDepth = a; })"),
                {"[[user(locn0), centroid_no_perspective]]", "[[user(locn1), flat]]", "in.c.interpolate_at_centroid()",
                 "interpolant<float2, interpolation::perspective> c", "[[color(0), index(1)]]", "[[depth(greater)]]"});
}

TEST_CASE("MSL: a discard in a function ends the entry point") {
  checkMentions(metal("a.frag", R"(
    layout(location = 0) out vec4 colour;
    void clip(float x) { if (x < 4) discard; }
    void main() { clip(gl_FragCoord.x); colour = vec4(1); })",
                      unoptimised()),
                {"discard_fragment();\n        return out;"});
}

TEST_CASE("MSL: globals are passed to the functions that use them") {
  checkMentions(
      metal("a.comp", R"(
    layout(local_size_x = 4, local_size_y_id = 7) in;
    layout(binding = 0) buffer Totals { uint total; };
    shared uint part;
    uint calls = 0;
    void add() { atomicAdd(total, part + ++calls); }
    void main() { part = 1; add(); })",
            unoptimised()),
      {"// Threads per threadgroup: 4, 1 (or constant 7), 1\n", "threadgroup uint part;", "thread uint& calls",
       "threadgroup uint& part", "atomic_fetch_add_explicit((device atomic_uint*)&totals.total"});
}

TEST_CASE("MSL: a texture's type follows its use") {
  checkMentions(
      metal("a.frag", R"(
    layout(binding = 0) uniform sampler2DArrayShadow shadows;
    layout(binding = 1, rgba8) uniform image2D both;
    layout(binding = 2, r32ui) uniform uimageCube faces;
    void main() {
      imageStore(both, ivec2(0), imageLoad(both, ivec2(1)) * texture(shadows, gl_FragCoord));
      imageStore(faces, ivec3(1, 2, 3), uvec4(4));
    })"),
      {"depth2d_array<float> shadows", "shadows.sample_compare(", "texture2d<float, access::read_write> both",
       "sheen_fence(both);", "texturecube<uint, access::write> faces", "faces.write(uint4(4u), uint2(1u, 2u), 3u)"});
}

TEST_CASE("MSL: a specialisation constant is a function constant, or a macro if it sizes an array") {
  checkMentions(metal("a.comp", R"(
    layout(constant_id = 3) const float gain = 2.0;
    layout(constant_id = 4) const int size = 8;
    layout(binding = 0) buffer B { float x; };
    shared float cells[size * 2];
    void main() { x = cells[int(x)] * gain; })"),
                {"constant float sheen_constant_3 [[function_constant(3)]];", "#define SHEEN_CONSTANT_4 8\n"});
}

TEST_CASE("MSL: signed arithmetic wraps, but for a step towards the bound of a loop") {
  checkMentions(metal("a.comp", R"(
    layout(binding = 0) buffer B { int n; };
    void main() { n = n * 15731 + 7; })"),
                {"b.n = int(uint(b.n) * 15731u + 7u);"});
  for (const LoadOptions& options : {LoadOptions(), unoptimised()}) {
    checkMentions(metal("a.comp", R"(
      layout(binding = 0) buffer B { int n; float x; };
      void main() {
        for (int down = n; down >= 0; down -= 2) x *= 2;
        for (int away = n; away > 0; away++) x *= 3;
      })",
                        options),
                  {"down -= 2)", "away = int(uint(away) + 1u)"});
  }
}

TEST_CASE("MSL: objects in two address spaces can be chosen between") {
  std::string msl = compile("a.spv",
                            assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %shared %own
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid  %signature = OpTypeFunction %void  %bool = OpTypeBool  %float = OpTypeFloat 32
    %Pair = OpTypeStruct %float %float  %toShared = OpTypePointer Workgroup %Pair  %toOwn = OpTypePointer Private %Pair
    %shared = OpVariable %toShared Workgroup  %own = OpVariable %toOwn Private  %which = OpSpecConstantTrue %bool
    %main = OpFunction %void None %signature  %entry = OpLabel
    %a = OpLoad %Pair %shared  %b = OpLoad %Pair %own  %c = OpSelect %Pair %which %a %b
    OpStore %shared %c  OpReturn  OpFunctionEnd)",
                                     4),
                            "msl", unoptimised());
  CHECK_MESSAGE(judgeMsl(msl) == "", msl);
}

TEST_CASE("MSL: names that Metal keeps are changed") {
  checkMentions(metal("a.frag", R"(
    layout(location = 0) in float fragment;
    layout(location = 0) out float NAN;
    float saturate(float device) { return device * fragment; }
    void main() { float float3 = saturate(2); NAN = float3; })",
                      unoptimised()),
                {"in.fragment_0", "out.NAN_0", "saturate_0(float device_0", "float float3_0"});
}

TEST_CASE("MSL: the version is raised to what the shader needs, and one that is too low is refused") {
  struct Case {
    const char* source;
    std::string version;
    const char* feature;
  };
  for (const Case& need : {
           Case{"layout(binding = 0, r32ui) uniform uimage2D i; void main() { imageAtomicAdd(i, ivec2(0), 1); }", "3.1",
                "an atomic operation on an image"},
           Case{"layout(binding = 0) buffer B { int x; }; void main() { x = 1; memoryBarrierBuffer(); }", "3.2",
                "a memory barrier without an execution barrier"},
           Case{"shared mat2 m; layout(binding = 0) buffer B { mat2 x; }; void main() { x = m; }", "3.0",
                "a matrix in workgroup memory"},
           Case{"#extension GL_KHR_shader_subgroup_vote : require\nlayout(binding = 0) buffer B { bool x; }; void "
                "main() { x = subgroupAll(x); }",
                "2.3", "a subgroup operation"},
       }) {
    checkMentions(metal("a.comp", need.source), {"// Metal Shading Language " + need.version + "\n"});
    checkMentions(unjudged("a.comp", need.source, "msl-2.2"),
                  {std::string(need.feature) + " needs msl-" + need.version});
  }
  checkMentions(unjudged("a.comp", "void main() {}", "msl-2.0"), {"// Metal Shading Language 2.0\n"});
}

TEST_CASE("MSL: what it cannot express is refused by name") {
  constexpr std::pair<const char*, const char*> kRefusals[] = {
      {"layout(binding = 0) buffer B { double x; }; void main() { x *= 2; }", "a double"},
      {"layout(location = 0) in dvec2 wide; void main() { gl_Position = vec4(wide, wide); }",
       "a 64-bit stage input or output"},
      {"layout(binding = 0, r32f) uniform image2DMS samples; void main() { imageStore(samples, ivec2(0), 1, vec4(0)); "
       "}",
       "a write to a multisampled texture"},
  };
  for (auto [source, feature] : kRefusals)
    checkMentions(unjudged("a.vert", source), {"error: " + std::string(feature) + " cannot be written in MSL"});
}

}  // namespace sheen::test
