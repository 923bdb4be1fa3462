// How stages link in Direct3D, and the stages besides vertex, fragment and compute.
#include <doctest/doctest.h>

#include <regex>
#include <set>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/dxc.h"
#include "tests/support/judges.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionMode;

std::string translate(const std::string& name, const std::string& source, const HlslOptions& options = {},
                      std::string_view target = "hlsl") {
  return compileWith({.hlsl = options}, name, name.ends_with(".hlsl") ? source : "#version 460\n" + source, target,
                     nullptr, {.source = {.environment = {2, 5}}});
}

std::string judged(const std::string& name, const std::string& source, const HlslOptions& options = {}) {
  std::string hlsl = translate(name, source, options);
  CAPTURE(hlsl);
  CHECK(judgeHlsl(hlsl, stageFromFileName(name).value()) == "");
  return hlsl;
}

std::string disassembleDxil(const std::string& hlsl) {
  ScratchDirectory scratch;
  std::vector<std::string> command = dxcArgumentsOf(hlsl);
  command.insert(command.begin(), {"dxc", scratch.write("a.hlsl", hlsl)});
  return runProcess(command).output;
}

// Name, index, mask, register, system value and format of each element.
std::set<std::string> signatureOf(const std::string& hlsl, const std::string& title) {
  static const std::regex kElement(R"(; (\w+ +\d+ +[xyzw ]+ +\d+ +\w+ +\w+))");
  std::string listing = disassembleDxil(hlsl);
  size_t start = listing.find("; Name", listing.find(title + " signature:"));
  std::string table = listing.substr(start, listing.find("\n;\n", start) - start);
  return {std::sregex_token_iterator(table.begin(), table.end(), kElement, 1), {}};
}

void checkLinks(const std::string& earlier, const std::string& later, size_t elements) {
  std::set<std::string> inputs = signatureOf(later, "Input");
  CHECK(inputs.size() == elements);
  CHECK(std::ranges::includes(signatureOf(earlier, "Output"), inputs));
}

constexpr const char* kControl = R"(
  layout(vertices = 3) out;
  layout(location = 1) in float weight[];
  layout(location = 1) out float doubled[];
  layout(location = 0) patch out float total;
  void main() {
    float own = gl_InvocationID + 1;
    doubled[gl_InvocationID] = own * 2;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position * weight[0];
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = doubled[(gl_InvocationID + 1) % 3] * 10 + own;
    if (gl_InvocationID == 2) total = gl_PatchVerticesIn + gl_PrimitiveID;
  })";

constexpr const char* kEvaluation = R"(
  layout(triangles) in;
  layout(location = 1) in float doubled[];
  layout(location = 0) patch in float total;
  void main() { gl_Position = gl_in[2].gl_Position * gl_TessCoord.z * doubled[1] * total * gl_TessLevelInner[0]; })";

}  // namespace

TEST_CASE("HLSL stages: a fragment shader links though it leaves varyings out" * doctest::skip(!hasDxc())) {
  std::string vertex = judged("a.vert", R"(
    layout(location = 0) out vec2 uv; layout(location = 1) out vec2 skipped; layout(location = 3) out float fog;
    layout(location = 4) flat out int id; layout(location = 5) out vec3 last;
    void main() { uv = skipped = vec2(1); fog = id = 2; last = vec3(3); gl_Position = vec4(1); })");
  checkLinks(vertex, judged("a.frag", R"(
    layout(location = 0) in vec2 uv; layout(location = 3) in float fog; layout(location = 4) flat in int id;
    layout(location = 0) out vec4 colour;
    void main() { colour = gl_FragCoord * uv.x * fog * id * float(gl_FrontFacing && false); })"),
             6);
  std::string hull = judged("a.tesc", kControl, {.tessellation = {Triangles}});
  checkLinks(hull, judged("a.tese", kEvaluation), 3);
  std::string bare =
      judged("a.tese", "layout(triangles) in; void main() { gl_Position = vec4(gl_TessLevelOuter[1]); }");
  CHECK(signatureOf(bare, "Patch Constant").size() == 4);
  CHECK(std::ranges::includes(signatureOf(hull, "Patch Constant"), signatureOf(bare, "Patch Constant")));
}

TEST_CASE("HLSL stages: semantics from source survive in their order, and the flag overrides a vertex input's") {
  std::string source = R"(
    struct V { float3 normal : NORMAL; float2x2 turn : Turn3; float2 uv : TEXCOORD0; float4 position : SV_Position; };
    V main(float3 place : POSITION, float2 uv : UV, uint id : SV_InstanceID) { V v = (V)0; v.uv = uv * id; return v; })";
  std::string hlsl = judged("a.vert.hlsl", source, {.vertexSemantics = {{1, "TEXCOORD4"}}});
  checkMentions(hlsl, {"float3 place : POSITION0;\n    float2 uv : TEXCOORD4;",
                       "SV_Position;\n    float3 entryPointOutput_normal : NORMAL0;\n"
                       "    float2 entryPointOutput_turn_0 : TURN3;\n    float2 entryPointOutput_turn_1 : TURN4;\n"
                       "    float2 entryPointOutput_uv : TEXCOORD0;"});
  CHECK(!mentions(hlsl, "HostValues"));
  for (const char* wrong : {"position0", "A; float b : B", "SV_VertexID"})
    checkMentions(translate("a.vert.hlsl", source, {.vertexSemantics = {{1, wrong}}}),
                  {"cannot be the semantic of location 1"});
}

TEST_CASE("HLSL stages: an input of each vertex shares no vector with another input") {
  CHECK(mentions(translate("a.frag", R"(#extension GL_EXT_fragment_shader_barycentric : require
    layout(location = 0) pervertexEXT in vec2 corners[]; layout(location = 0, component = 2) in vec2 plain;
    layout(location = 0) out vec4 colour; void main() { colour = vec4(corners[1], plain); })"),
                 "do not fit one vector"));
}

TEST_CASE("HLSL stages: a geometry shader converts its built-ins at each vertex") {
  std::string source = R"(
    layout(triangles, invocations = 2) in;
    layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in Vertex { mat2 turn; } corners[];
    layout(location = 0) out vec2 turned;
    void pass(int i) { turned = corners[i].turn[1]; gl_Position = gl_in[i].gl_Position; gl_Layer = gl_InvocationID; EmitVertex(); }
    void main() { pass(gl_PrimitiveIDIn % 3); pass(1); pass(2); EndPrimitive(); })";
  std::string hlsl = judged("a.geom", source);
  checkMentions(
      hlsl,
      {"[maxvertexcount(3)]\n[instance(2)]\nvoid main(triangle StageInput input[3], inout TriangleStream<StageOutput>",
       "input[2].corners_turn_1.xy", "SV_GSInstanceID", "outputStream.RestartStrip();"});
  CHECK(countOf(hlsl, "output.layer = ") == 3);
  checkMentions(
      translate("a.geom",
                "layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitStreamVertex(1); }"),
      {"a vertex stream other than 0"});
}

TEST_CASE("HLSL stages: a hull shader is told what the evaluation stage says") {
  checkMentions(translate("a.tesc", kControl), {"give it with --tessellation"});
  checkMentions(
      judged("a.tesc", kControl, {.tessellation = {Quads, SpacingFractionalOdd, VertexOrderCw}, .patchVertices = 16}),
      {"[domain(\"quad\")]\n[partitioning(\"fractional_odd\")]\n[outputtopology(\"triangle_cw\")]\n["
       "outputcontrolpoints(3)]",
       "InputPatch<StageInput, 16>", "float edges[4] : SV_TessFactor", "float inside[2] : SV_InsideTessFactor"});
  checkMentions(
      translate("a.tesc", "layout(vertices = 1) out; layout(binding = 0) buffer B { int n; }; void main() { n++; }",
                {.tessellation = {Quads}}),
      {"a write to a buffer or image in a tessellation control shader"});
}

TEST_CASE("HLSL stages: a patch's constants see every invocation's outputs" * doctest::skip(!hasDxc())) {
  std::string listing = disassembleDxil(judged("a.tesc", kControl, {.tessellation = {Triangles}}));
  checkMentions(listing, {"i32 0, i8 0, float 4.100000e+01", "i32 1, i8 0, float 6.200000e+01",
                          "i32 2, i8 0, float 2.300000e+01"});
}

TEST_CASE("HLSL stages: a domain shader") {
  checkMentions(judged("a.tese", kEvaluation),
                {"const OutputPatch<StageInput, 3> input", "patchConstants.total.x", "patchConstants.inside"});
  checkMentions(
      judged("a.tese", "layout(isolines) in; void main() { gl_Position = gl_in[3].gl_Position * gl_TessCoord.xyzz; }"),
      {"[domain(\"isoline\")]", "OutputPatch<StageInput, 4>", "float2 tessCoord : SV_DomainLocation"});
}

TEST_CASE("HLSL stages: mesh and amplification shaders") {
  std::string head =
      "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 3) in; taskPayloadSharedEXT float scale;";
  std::string task = judged(
      "a.task",
      head +
          "void main() { scale = 2; if (gl_WorkGroupID.x > 4) EmitMeshTasksEXT(0, 0, 0); EmitMeshTasksEXT(2, 1, 1); }");
  CHECK(task.starts_with("// dxc -T as_6_5"));
  CHECK(countOf(task, "DispatchMesh(") == 1);

  head +=
      "layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 1) perprimitiveEXT out vec3 "
      "tint[];";
  std::string body = R"(
      gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = vec4(scale);
      gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
      gl_MeshPrimitivesEXT[0].gl_Layer = 1;
      tint[0] = vec3(1); })";
  checkMentions(judged("a.mesh", head + "void main() { SetMeshOutputsEXT(3, 1);" + body),
                {"out vertices StageOutput output[3]", "in payload Payload scale", "primitiveOutput[0].layer = 1u",
                 "nointerpolation float4 tint : TEXCOORD1", "SetMeshOutputCounts(3u, 1u);"});
  checkMentions(translate("a.mesh", head + "void main() { if (scale > 1) SetMeshOutputsEXT(3, 1);" + body),
                {"before the mesh's size is set"});
}

TEST_CASE("HLSL stages: a ray-tracing stage is a library") {
  std::string head = "#extension GL_EXT_ray_tracing : require\n";
  std::string hit = head + R"(
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(shaderRecordEXT) buffer Record { vec3 albedo; };
    layout(location = 0) rayPayloadInEXT vec3 colour;
    layout(location = 1) rayPayloadEXT bool blocked;
    hitAttributeEXT vec2 weights;
    void main() {
      traceRayEXT(scene, 0, 255, 0, 0, 1, gl_WorldRayOriginEXT, 0, gl_ObjectToWorldEXT[2], gl_HitTEXT, 1);
      colour = blocked ? albedo : vec3(weights, gl_InstanceCustomIndexEXT);
    })";
  checkMentions(judged("a.rchit", hit),
                {"// dxc -T lib_6_3\n", "[shader(\"closesthit\")]\nvoid main(inout Payload",
                 "RayTCurrent()), blocked);", "int(InstanceID())", "ObjectToWorld4x3()[2]", "register(b2, space32)"});
  checkMentions(translate("a.rchit", hit, {}, "hlsl-5.1"), {"use hlsl-6.3"});
  checkMentions(
      judged("a.rint",
             head + "hitAttributeEXT float t; void main() { t = gl_RayTmaxEXT; reportIntersectionEXT(t, 3); }"),
      {"ReportHit(", ", 3u, t)"});
  checkMentions(
      judged("a.rahit", head + "void main() { if (gl_GeometryIndexEXT == 1) ignoreIntersectionEXT; terminateRayEXT; }"),
      {"lib_6_5", "IgnoreHit();", "AcceptHitAndEndSearch();"});
}

}  // namespace sheen::test
