#include <doctest/doctest.h>

#include "compiler/link.h"
#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

std::string accepted(const std::string& name, const std::string& source) {
  std::string glsl = compile(name, source, "glsl", {.source = {.environment = {2, 5}}});
  CAPTURE(glsl);
  CHECK(judgeGlsl(glsl, stageFromFileName(name).value()) == "");
  return glsl;
}

}  // namespace

TEST_CASE("GLSL: a control point is stored by gl_InvocationID, even through a variable") {
  std::string glsl = accepted("a.tesc", R"(#version 450
    layout(vertices = 4) out;
    out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_out[];
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      gl_out[gl_InvocationID].gl_ClipDistance[gl_PrimitiveID] = 1.0;
    })");
  CHECK(mentions(glsl, "layout(vertices = 4) out;"));
  CHECK(mentions(glsl, "out gl_PerVertex {\n    vec4 gl_Position;\n    float gl_ClipDistance[2];\n} gl_out[];"));
  CHECK(mentions(glsl, "gl_out[gl_InvocationID].gl_Position = gl_in["));
}

TEST_CASE("GLSL: a hull shader's spacing is refused alone, and goes to the evaluation shader when they are linked") {
  std::string hull = R"(struct Point { float4 position : SV_Position; };
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    Factors perPatch() { Factors f; f.edges[0] = f.edges[1] = f.edges[2] = f.inside = 3; return f; }
    [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
    [patchconstantfunc("perPatch")]
    Point main(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID) { return points[i]; })";
  std::string domain =
      R"([domain("tri")] float4 main(float3 at : SV_DomainLocation) : SV_Position { return at.xyzz; })";
  CHECK(mentions(compile("a.tesc.hlsl", hull, "glsl"), "give both with --link"));

  Target target{Target::Language::Glsl};
  std::array stages{LinkedStage{load("a.tesc.hlsl", hull).value.value()},
                    LinkedStage{load("a.tese.hlsl", domain).value.value()}};
  REQUIRE(link(stages, target).empty());
  std::string evaluation = emit(stages[1].shader, target, stages[1].options).value.value();
  CHECK(mentions(evaluation, "layout(fractional_odd_spacing) in;\nlayout(cw) in;"));
  CHECK(judgeGlsl(evaluation, spv::ExecutionModel::TessellationEvaluation) == "");
}

TEST_CASE("GLSL: a geometry shader keeps its streams and its transform feedback") {
  std::string glsl = accepted("a.geom", R"(#version 450
    layout(points, invocations = 2) in;
    layout(points, max_vertices = 2) out;
    layout(location = 0, stream = 1, xfb_buffer = 2, xfb_stride = 32, xfb_offset = 16) out vec4 captured;
    void main() { captured = vec4(gl_PrimitiveIDIn); EmitStreamVertex(1); })");
  CHECK(mentions(glsl, "layout(invocations = 2) in;"));
  CHECK(mentions(glsl, "layout(location = 0, stream = 1, xfb_buffer = 2, xfb_stride = 32, xfb_offset = 16) out vec4"));
  CHECK(mentions(glsl, "captured = vec4(float(gl_PrimitiveIDIn));\n    EmitStreamVertex(1);"));
}

TEST_CASE("GLSL: a mesh shader's built-ins go to its vertices and its primitives") {
  std::string glsl = accepted("a.mesh", R"(#version 450
    #extension GL_EXT_mesh_shader : require
    layout(triangles, max_vertices = 3, max_primitives = 1) out;
    taskPayloadSharedEXT vec4 payload;
    layout(location = 0) perprimitiveEXT out vec4 tint[];
    void main() {
      SetMeshOutputsEXT(3, 1);
      gl_MeshVerticesEXT[2].gl_Position = tint[0] = payload;
      gl_MeshPrimitivesEXT[0].gl_Layer = 1;
      gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
    })");
  CHECK(mentions(glsl, "gl_MeshVerticesEXT[2].gl_Position = "));
  CHECK(mentions(glsl, "gl_MeshPrimitivesEXT[0].gl_Layer = 1;"));
  CHECK(mentions(glsl, "perprimitiveEXT out vec4 tint[];"));
}

TEST_CASE("GLSL: a trace names the payload that it was given") {
  std::string glsl = accepted("a.rchit", R"(#version 460
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(location = 7) rayPayloadInEXT vec3 colour;
    layout(location = 5) rayPayloadEXT bool isLit;
    layout(shaderRecordEXT) buffer Record { vec3 light; };
    void main() {
      traceRayEXT(scene, 0, 255, 0, 0, 0, gl_WorldRayOriginEXT, 0.0, light, gl_HitTEXT, 5);
      colour = vec3(isLit);
    })");
  CHECK(mentions(glsl, "layout(location = 0) rayPayloadEXT bool isLit;"));
  CHECK(mentions(glsl, "layout(location = 1) rayPayloadInEXT vec3 colour;"));
  CHECK(mentions(glsl, "gl_RayTmaxEXT, 0);"));
}

}  // namespace sheen::test
