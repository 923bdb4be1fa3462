#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

std::string with(const EmitOptions& controls, const std::string& name, const std::string& source,
                 std::string_view target) {
  LoadOptions options{.source = {.environment = {2, 5}}};
  return compileWith(controls, name, "#version 460\n" + source, target, nullptr, options);
}

// The GLSL, once every target's judge has accepted its own output.
std::string vertexEverywhere(const EmitOptions& controls, const std::string& source) {
  for (const char* target : {"spirv", "glsl-vk", "hlsl", "msl"}) {
    std::string output = with(controls, "a.vert", source, target);
    CAPTURE(disassemble(output));
    CHECK(judge(Target::parse(target).value().language, output, Vertex) == "");
  }
  return with(controls, "a.vert", source, "glsl-vk");
}

std::string validSpirv(const EmitOptions& controls, const std::string& name, const std::string& source) {
  std::string spirv = with(controls, name, source, "spirv");
  CAPTURE(disassemble(spirv));
  CHECK(judgeSpirv(spirv) == "");
  return disassemble(spirv);
}

const std::string kTwoExits = R"(
  layout(location = 0) in vec4 corner;
  layout(location = 0) out float height;
  void main() {
    gl_Position = corner;
    if (corner.x > 0) return;
    height = gl_Position.y;
  })";

}  // namespace

TEST_CASE("controls: clip space is converted at each exit, after the shader has read its own position") {
  std::string glsl = vertexEverywhere({.flipsY = true, .depthRange = DepthRange::ToGl}, kTwoExits);
  size_t exits = countOf(glsl, "return;") + 1;
  CHECK(countOf(glsl, "gl_Position.y = -gl_Position.y;") == exits);
  CHECK(countOf(glsl, "gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;") == exits);
  CHECK(glsl.find("height = ") < glsl.rfind("gl_Position.y = -"));
  checkMentions(vertexEverywhere({.depthRange = DepthRange::ToVulkan}, kTwoExits),
                {"gl_Position.z = (gl_Position.z + gl_Position.w) * 0.5;"});
}

TEST_CASE("controls: a geometry shader converts each vertex that it emits, and a mesh shader each that it stores") {
  EmitOptions controls{.flipsY = true, .pointSize = PointSizeRule::Write};
  std::string geometry = validSpirv(controls, "a.geom", R"(
    layout(points) in;
    layout(points, max_vertices = 2) out;
    void main() {
      gl_Position = gl_in[0].gl_Position;
      EmitVertex();
      gl_Position = gl_in[0].gl_Position.yxzw;
      EmitVertex();
    })");
  CHECK(countOf(geometry, "OpFNegate") == 2);
  CHECK(mentions(geometry, "OpCapability GeometryPointSize"));

  std::string mesh = R"(#extension GL_EXT_mesh_shader : require
    layout(points, max_vertices = 2, max_primitives = 2) out;
    layout(push_constant) uniform Corner { vec4 corner; };
    void main() {
      SetMeshOutputsEXT(2, 2);
      gl_MeshVerticesEXT[0].gl_Position = corner;
      gl_MeshVerticesEXT[1].gl_Position.x = corner.x;
      gl_MeshVerticesEXT[1].gl_Position.y = corner.y;
    })";
  CHECK(mentions(validSpirv(controls, "a.mesh", mesh), "OpFNegate"));
  CHECK(mentions(with({.depthRange = DepthRange::ToGl}, "a.mesh", mesh, "spirv"), "must be stored whole"));
  CHECK(!mentions(validSpirv(controls, "a.tesc", R"(
    layout(vertices = 1) out;
    void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; })"),
                  "OpFNegate"));
}

TEST_CASE("controls: the point size is dropped, or written where it is not") {
  std::string sized = R"(
    layout(location = 0) in vec4 corner;
    layout(location = 0) out float size;
    void main() { gl_Position = corner; gl_PointSize = corner.w; if (corner.x > 0) size = gl_PointSize; })";
  CHECK(mentions(with({}, "a.vert", sized, "hlsl"), "PointSize other than 1"));
  CHECK(!mentions(vertexEverywhere({.pointSize = PointSizeRule::Ignore}, sized), "gl_PointSize"));
  CHECK(!mentions(with({.pointSize = PointSizeRule::Write}, "a.vert", sized, "glsl-vk"), "gl_PointSize = 1.0"));
  CHECK(mentions(vertexEverywhere({.pointSize = PointSizeRule::Write}, kTwoExits), "gl_PointSize = 1.0;"));
  std::string sprite = "layout(location = 0) out vec2 uv; void main() { uv = gl_PointCoord; }";
  CHECK(mentions(with({.pointSize = PointSizeRule::Ignore}, "a.frag", sprite, "hlsl"), "0.5"));
  CHECK(!mentions(validSpirv({.pointSize = PointSizeRule::Ignore}, "a.frag", sprite), "PointCoord"));
}

TEST_CASE("controls: a base is left out of an index, or is known to be zero") {
  std::string indices = "void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, 0, 1); }";
  EmitOptions excluded{.baseVertex = BaseRule::Exclude, .baseInstance = BaseRule::Exclude};
  checkMentions(vertexEverywhere(excluded, indices),
                {"gl_VertexIndex - gl_BaseVertex", "gl_InstanceIndex - gl_BaseInstance"});
  CHECK(!mentions(with(excluded, "a.vert", indices, "hlsl"), "HostValues"));

  std::string bases = "void main() { gl_Position = vec4(gl_VertexIndex, gl_BaseVertex, gl_InstanceIndex, 1); }";
  CHECK(!mentions(vertexEverywhere({.baseVertex = BaseRule::Zero}, bases), "gl_BaseVertex"));
  std::string hlsl = with({.baseVertex = BaseRule::Zero}, "a.vert", bases, "hlsl");
  CHECK(countOf(hlsl, "host_baseVertex") == 1);
  CHECK(countOf(hlsl, "host_baseInstance") == 2);
}

TEST_CASE("controls: unused resources and varyings stay unless they are stripped") {
  std::string source = R"(
    layout(binding = 0) uniform sampler2D spareTexture;
    layout(location = 0) in vec4 corner;
    layout(location = 0) out vec4 spareOutput;
    void main() { gl_Position = corner; })";
  for (const char* target : {"spirv", "glsl-vk", "hlsl", "msl"}) {
    CAPTURE(target);
    checkMentions(disassemble(with({}, "a.vert", source, target)), {"spareTexture", "spareOutput"});
    CHECK(!mentions(disassemble(with({.stripsUnused = true}, "a.vert", source, target)), "spare"));
  }
  CHECK(mentions(vertexEverywhere({.stripsUnused = true}, source), "corner"));
}

TEST_CASE("controls: what is unused never makes a shader fail to fit") {
  for (const char* unused : {"layout(binding = 0) uniform Large { vec4 rows[5000]; };",
                             "layout(binding = 0) uniform Wide { double wide; } blocks[2][2];",
                             "layout(binding = 0) uniform sampler2DRect rectangle;",
                             "layout(location = 0) out dvec2 wide;", "layout(location = 0) out vec4 many[40];"}) {
    CAPTURE(unused);
    std::string source =
        unused + std::string("layout(binding = 1) uniform sampler2D kept; void main() { gl_Position = vec4(1); }");
    for (const char* target : {"hlsl-6.0", "msl-2.0"}) {
      std::string output = with({}, "a.vert", source, target);
      CHECK(judge(Target::parse(target).value().language, output, Vertex) == "");
      CHECK(mentions(output, "kept_sampler"));
    }
  }
}

TEST_CASE("controls: the entry point takes a name that is free in the language") {
  EmitOptions controls{.entryPointName = "corner"};
  CHECK(mentions(vertexEverywhere(controls, kTwoExits), "void main()"));
  CHECK(mentions(validSpirv(controls, "a.vert", kTwoExits), "\"corner\" "));
  checkMentions(with(controls, "a.vert", kTwoExits, "hlsl"), {"// dxc -T vs_6_0 -E corner\n", "StageOutput corner("});
  checkMentions(with(controls, "a.vert", kTwoExits, "msl"), {"vertex corner_out corner(", "corner_in in"});
  for (const char* name : {"float", "a()", "2d", "in"}) {
    for (const char* target : {"hlsl", "msl"})
      CHECK(mentions(with({.entryPointName = name}, "a.vert", kTwoExits, target),
                     "cannot be the name of an entry point"));
  }
}

}  // namespace sheen::test
