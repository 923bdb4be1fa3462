#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

using spv::ExecutionModel;

// Unjudged, for refusals.
std::string translate(const std::string& name, const std::string& source, std::string_view target = "hlsl") {
  return compile(name, "#version 460\n" + source, target);
}

std::string judged(const std::string& name, ExecutionModel stage, const std::string& source) {
  std::string hlsl = translate(name, source);
  CAPTURE(hlsl);
  CHECK(judgeHlsl(hlsl, stage) == "");
  return hlsl;
}

std::string fromVertex(const std::string& source) { return judged("a.vert", ExecutionModel::Vertex, source); }
std::string fromFragment(const std::string& source) { return judged("a.frag", ExecutionModel::Fragment, source); }
std::string fromCompute(const std::string& source) { return judged("a.comp", ExecutionModel::GLCompute, source); }

}  // namespace

TEST_CASE("HLSL: a fragment shader reads as if written in it") {
  CHECK(fromFragment(R"(
    layout(set = 1, binding = 2) uniform sampler2D scene;
    layout(push_constant) uniform Blur { vec2 direction; int taps; };
    layout(location = 1) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() {
      vec3 sum = vec3(0);
      for (int i = 0; i < taps; i++) sum += texture(scene, uv + direction * float(i)).rgb;
      colour = vec4(sum, 1);
    })") == R"(// dxc -T ps_6_0

cbuffer Blur : register(b0, space32) {
    float2 direction : packoffset(c0);
    int taps : packoffset(c0.z);
};

Texture2D<float4> scene : register(t2, space1);
SamplerState scene_sampler : register(s2, space1);

struct StageInput {
    float4 position : SV_Position;
    float4 unused0 : TEXCOORD0;
    float4 uv : TEXCOORD1;
};

struct StageOutput {
    float4 colour : SV_Target0;
};

StageOutput main(StageInput input) {
    StageOutput output = (StageOutput)0;
    float3 sum = (float3)0.0f;
    for (int i = 0; i < taps; i++) {
        sum += scene.Sample(scene_sampler, input.uv.xy + direction * float(i)).xyz;
    }
    output.colour = float4(sum, 1.0f);
    return output;
}
)");
}

TEST_CASE("HLSL: matrices are declared transposed and multiplied in reverse") {
  checkMentions(
      fromVertex(R"(
    layout(binding = 0) uniform Camera { mat4 view; layout(row_major) mat4x3 model; } camera;
    layout(location = 0) in vec4 point;
    void main() { gl_Position = camera.view * vec4(camera.model * point, 1); })"),
      {"row_major float4x4 camera_view : packoffset(c0)", "column_major float4x3 camera_model : packoffset(c4)",
       "mul(float4(mul(input.point_0, camera_model), 1.0f), camera_view)"});
}

TEST_CASE("HLSL: a nested struct is padded to its offsets") {
  checkMentions(
      fromFragment(R"(
    struct Light { float power; vec3 tint; float range; vec2 cone; };
    layout(binding = 0) uniform Lights { Light lights[2]; };
    layout(location = 0) out vec3 colour;
    void main() { colour = lights[1].tint * lights[0].cone.y; })"),
      {"    float power;\n    float sheen_pad0;\n    float sheen_pad1;\n    float sheen_pad2;\n    float3 tint;\n"
       "    float range;\n    float2 cone;\n"});
}

TEST_CASE("HLSL: a block that breaks the packing rules is read as rows") {
  checkMentions(fromFragment(R"(
    layout(push_constant) uniform Kernel { float weights[6]; mat2 turn; } kernel;
    layout(location = 0) out vec2 colour;
    void main() { colour = kernel.turn[1] * kernel.weights[5]; })"),
                {"uint4 kernel_rows[3] : packoffset(c0)", "asfloat(kernel_rows[2].xy)", "asfloat(kernel_rows[1].y)"});
}

TEST_CASE("HLSL: storage buffers are addressed by byte") {
  checkMentions(fromCompute(R"(
    layout(local_size_x = 64) in;
    struct Body { vec3 place; float mass; uint hits; };
    layout(binding = 0) readonly buffer Source { layout(row_major) mat2 turn; Body bodies[]; };
    layout(binding = 1) coherent buffer Result { uint count; vec2 column; float masses[]; };
    void main() {
      masses[gl_GlobalInvocationID.x] = bodies[gl_GlobalInvocationID.x].mass;
      column = turn[1];
      atomicAdd(count, uint(bodies.length()));
    })"),
                {"\nByteAddressBuffer Source : register(t0, space0)",
                 "globallycoherent RWByteAddressBuffer Result : register(u1, space0)",
                 "Source.Load(input.globalId.x * 32u + 28u)", "Source.Load(4u)", "Source.Load(12u)",
                 "(bufferSize - 16u) / 32u", "Result.InterlockedAdd(0u, ", "[numthreads(64, 1, 1)]"});
}

TEST_CASE("HLSL: registers that an array covers are not given out twice") {
  checkMentions(fromFragment(R"(
    layout(binding = 0) uniform texture2D layers[3];
    layout(binding = 1) uniform sampler2D mask;
    layout(binding = 3) uniform texture2D after;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(mask, vec2(0)); })"),
                {"// From set 0, binding 0.\nTexture2D<float4> layers[3] : register(t0, space10000)",
                 "mask : register(t1, space0)", "mask_sampler : register(s1, space0)", "after : register(t3, space0)"});
}

TEST_CASE("HLSL: built-ins keep their meaning") {
  checkMentions(fromVertex("void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, gl_DrawID, 1); }"),
                {"cbuffer HostValues : register(b1, space32)", "int vertexIndex = input.vertexIndex + host_baseVertex",
                 "int instanceIndex = input.instanceIndex + host_baseInstance", "int(host_drawIndex)"});
  checkMentions(fromFragment("layout(location = 0) out vec4 colour; void main() { colour = gl_FragCoord; }"),
                {"1.0f / input.fragCoord.w"});
  checkMentions(fromCompute("layout(binding = 0) buffer B { uvec3 n; }; void main() { n = gl_NumWorkGroups; }"),
                {"uint3 host_workgroupCount : packoffset(c1)"});
  checkMentions(fromVertex("out float gl_ClipDistance[5]; void main() { gl_ClipDistance[4] = 1; }"),
                {"float4 clipDistance0 : SV_ClipDistance0", "float clipDistance1 : SV_ClipDistance1",
                 "output.clipDistance1 = clipDistance[4]"});
}

TEST_CASE("HLSL: shader model 6.8 needs no base vertex or instance from the host") {
  std::string hlsl =
      translate("a.vert", "void main() { gl_Position = vec4(gl_VertexIndex, gl_BaseInstance, 0, 1); }", "hlsl-6.8");
  CHECK(judgeHlsl(hlsl, ExecutionModel::Vertex) == "");
  checkMentions(hlsl, {"input.vertexIndex + input.baseVertex", "SV_StartInstanceLocation"});
  CHECK(!mentions(hlsl, "HostValues"));
}

TEST_CASE("HLSL: a shader that runs for each sample sees that sample's position and coverage") {
  std::string head = "layout(location = 0) out vec4 colour; void main() { colour = gl_FragCoord * gl_SampleMaskIn[0]";
  checkMentions(fromFragment(head + " * gl_SampleID; }"),
                {"sample float4 fragCoord : SV_Position", "input.sampleMask & (1u << input.sampleId)"});
  CHECK(!mentions(fromFragment(head + "; }"), "sample "));
}

TEST_CASE("HLSL: the primitive id comes after what the vertex stage gives") {
  checkMentions(fromFragment("layout(location = 0) out vec4 c; void main() { c = gl_FragCoord * gl_PrimitiveID; }"),
                {"SV_Position;\n    uint primitiveId : SV_PrimitiveID;"});
}

TEST_CASE("HLSL: a block of per-vertex inputs is read at each vertex") {
  checkMentions(fromFragment(R"(
    #extension GL_EXT_fragment_shader_barycentric : require
    layout(location = 1) pervertexEXT in Corner { vec2 uv; float weights[2]; } corners[3];
    layout(location = 0) out vec2 colour;
    void main() { colour = corners[2].uv * corners[1].weights[1] * gl_BaryCoordEXT.x; })"),
                {"nointerpolation float4 corners_weights_1 : TEXCOORD3",
                 "GetAttributeAtVertex(input.corners_uv, 2).xy * GetAttributeAtVertex(input.corners_weights_1, 1).x"});
}

TEST_CASE("HLSL: what a person would leave out is left out") {
  std::string hlsl = fromCompute(R"(
    struct Body { vec3 place; float mass; };
    layout(binding = 0) buffer Data { uint count; vec3 result; Body bodies[]; };
    void main() {
      Body body = bodies[1];
      result = clamp(body.place + 1, 2, 3) / body.mass;
      atomicAdd(count, 1);
    })");
  checkMentions(hlsl, {" + 1.0f, 2.0f, 3.0f) / ", "Data.InterlockedAdd(0u, 1u);"});
  CHECK(!mentions(hlsl, "Body"));
}

TEST_CASE("HLSL: stage variables are flattened to one for each location, in order") {
  checkMentions(fromFragment(R"(
    layout(location = 4, component = 2) in vec2 second;
    layout(location = 4) in float first;
    layout(location = 0) in Surface { flat int id; centroid mat2 frame; noperspective float fog; } surface;
    layout(location = 0) out vec2 colours[2];
    void main() { colours[surface.id] = surface.frame * second * first * surface.fog; })"),
                {R"(struct StageInput {
    float4 position : SV_Position;
    nointerpolation int4 surface_id : TEXCOORD0;
    centroid float4 surface_frame_0 : TEXCOORD1;
    centroid float4 surface_frame_1 : TEXCOORD2;
    noperspective float4 surface_fog : TEXCOORD3;
    float4 second_first : TEXCOORD4;
};)",
                 "input.second_first.zw", "input.second_first.x",
                 "colours[input.surface_id.x] =", "output.colours_1 = colours[1]", "float2 colours_1 : SV_Target1"});
}

TEST_CASE("HLSL: a specialisation constant is a macro that may be left undefined") {
  checkMentions(fromCompute(R"(
    layout(constant_id = 7) const int TAPS = 5;
    layout(local_size_x = 8, local_size_x_id = 2) in;
    shared float cache[TAPS % 3 + 1];
    void main() { cache[gl_LocalInvocationIndex] = 1; })"),
                {"#ifdef SHEEN_CONSTANT_7\nstatic const int TAPS = SHEEN_CONSTANT_7;\n#else\n"
                 "static const int TAPS = 5;\n#endif",
                 "SHEEN_CONSTANT_2"});
}

TEST_CASE("HLSL: a discard leaves the shader where a loop could run on") {
  std::string head = "layout(location = 0) in float x; layout(location = 0) out float y;";
  CHECK(countOf(fromFragment(head + "void main() { if (x < 0) discard; y = x; }"), "return") == 1);
  checkMentions(fromFragment(head + "void main() { if (x <= 0) discard; y = 0; while (y < 1) y += x; }"),
                {"discard;\n        return output;"});
}

TEST_CASE("HLSL: texture calls") {
  checkMentions(fromFragment(R"(
    layout(binding = 0) uniform sampler2DShadow shadow;
    layout(binding = 1) uniform sampler2D map;
    layout(binding = 2, rg8) uniform image2D store;
    layout(binding = 3, input_attachment_index = 0) uniform subpassInput below;
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 colour;
    void main() {
      const ivec2 corners[4] = ivec2[](ivec2(0, 1), ivec2(2, 3), ivec2(4, 5), ivec2(6, 7));
      colour = vec4(textureProj(shadow, p)) + textureGatherOffsets(map, p.xy, corners, 1) + subpassLoad(below);
      imageStore(store, textureSize(map, 1), texelFetch(map, ivec2(p.xy), 2));
    })"),
                {"SamplerComparisonState shadow_sampler", "shadow.SampleCmp(shadow_sampler, ", "/ input.p.w",
                 "int2(6, 7)).w", "map.GatherGreen(", "RWTexture2D<unorm float2> store", "sheen_size(map, 1u)",
                 "below.Load(int3(int2(fragCoord.xy), 0))"});
}

TEST_CASE("HLSL: operations whose namesakes mean something else are written out") {
  checkMentions(fromFragment(R"(
    layout(location = 0) in vec2 v;
    layout(location = 0) out vec2 colour;
    void main() { colour = mod(v, v.yx) + sign(v) / sign(v.yx) + mix(v, v.yx, lessThan(v, vec2(0))); })"),
                {"return x - y * floor(x / y);", "float2(sign(input.v.xy)) / float2(sign(input.v.yx))", " ? "});
}

TEST_CASE("HLSL: signed arithmetic that may overflow is unsigned, and the rest is left alone") {
  checkMentions(fromCompute(R"(
    layout(push_constant) uniform Push { int n; };
    layout(binding = 0) buffer Data { int hash; float taps[]; };
    void main() {
      hash = (n * n + 7) & 0x7fffffff;
      int count = 0;
      for (int i = 0; i < n; i++) if (taps[i] > 0) count++;
      for (int j = 0; j < 9; j++) taps[j] = float(j * 2 - 8) * count;
    })"),
                {"int(n * uint(n) + 7u) & 2147483647", "i < n; i++", "? int(count + 1u) : count;", "float(j * 2 - 8)"});
}

TEST_CASE("HLSL: a literal is cast where DXC would choose another type for it") {
  checkMentions(fromCompute(R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(binding = 0) buffer Data { int a, b, c; };
    void main() { atomicMax(a, b > 0 ? -5 : 3); c = subgroupAdd(1) ^ sign(a > 0 ? -1 : 2); })"),
                {"InterlockedMax(0u, int(", "WaveActiveSum(int(1))", "sign(int("});
}

TEST_CASE("HLSL: an undefined result that the optimiser exposes gets Direct3D's value") {
  checkMentions(fromCompute(R"(
    layout(binding = 0) buffer Data { uint a, b; int c; };
    void main() { uint none = 0; float huge = 1e30; a /= none; b = uint(-huge); c = int(huge); })"),
                {"Store(0u, 4294967295u)", "Store(4u, 0u)", "Store(8u, 2147483647u)"});
}

TEST_CASE("HLSL: an input is interpolated in main, where DXC can trace it") {
  std::string hlsl = fromFragment(R"(
    layout(location = 0) in vec4 p;
    layout(location = 0) out vec4 colour;
    layout(location = 1) in vec4 q[2];
    vec4 firstAbove(float least) {
      for (int i = 0; i < 4; i++) if (p[i] > least) return interpolateAtSample(p, i);
      return least > 1 ? interpolateAtCentroid(q[int(p.x)]) : p;
    }
    void main() { colour = firstAbove(1) + firstAbove(2); })");
  CHECK(!mentions(hlsl, "static StageInput"));
}

TEST_CASE("HLSL: a storage image is measured in place") {
  checkMentions(fromCompute(R"(
    layout(binding = 0, rgba8) uniform image2D small;
    layout(binding = 1, rgba32f) uniform image2D large;
    void main() { imageStore(small, imageSize(small) - imageSize(large), vec4(1)); })"),
                {"small.GetDimensions(size.x, size.y);"});
}

TEST_CASE("HLSL: a fragment interlock orders the writable resources") {
  checkMentions(fromFragment(R"(
    #extension GL_ARB_fragment_shader_interlock : require
    layout(pixel_interlock_ordered) in;
    layout(binding = 0) buffer Counter { uint count; };
    void main() { beginInvocationInterlockARB(); count++; endInvocationInterlockARB(); })"),
                {"RasterizerOrderedByteAddressBuffer Counter"});
}

TEST_CASE("HLSL: the shader model rises as needed, and one that is too low is refused") {
  std::string source = R"(
    #extension GL_EXT_multiview : require
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
    layout(location = 0) in f16vec4 point;
    void main() { gl_Position = vec4(point) * gl_ViewIndex; })";
  CHECK(fromVertex(source).starts_with("// dxc -T vs_6_2 -enable-16bit-types\n"));
  CHECK(translate("a.vert", source, "hlsl-6.6").starts_with("// dxc -T vs_6_6 "));
  checkMentions(translate("a.vert", source, "hlsl-6.0"), {"a 16-bit type cannot be written in hlsl-6.0; use hlsl-6.2"});
}

TEST_CASE("HLSL: what cannot be expressed is refused by name") {
  CHECK(mentions(fromVertex("void main() { gl_PointSize = 1; gl_Position = vec4(1); }"), "SV_Position"));
  checkMentions(translate("a.vert", "void main() { gl_PointSize = 2; }"), {"error: a PointSize other than 1"});
  checkMentions(translate("a.frag", "layout(location = 0) out vec2 c; void main() { c = gl_PointCoord; }"),
                {"error: the built-in PointCoord"});
  std::string data = "layout(binding = 0) buffer B { double d; };";
  checkMentions(translate("a.comp", data + "void main() { d = sqrt(d); }"), {"error: Sqrt of a double"});
  checkMentions(translate("a.comp", data + "void main() { for (;;) d++; }"), {"error: a loop that never ends"});
  checkMentions(translate("a.comp", data + "void main() { int unset; while (unset < 4) d++; }"),
                {"error: a loop that never ends"});
  CHECK(mentions(fromCompute(data + "void main() { int unset; while (unset > 4) d++; }"), "main()"));
  checkMentions(translate("a.comp", "shared vec4 big[2049]; void main() { big[0] = big[1]; }"),
                {"error: over 32 KiB of shared memory"});
  checkMentions(translate("a.comp", "layout(local_size_x = 64, local_size_y = 32) in; void main() {}"),
                {"over 1024 invocations"});
}

}  // namespace sheen::test
