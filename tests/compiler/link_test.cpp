#include "compiler/link.h"

#include <doctest/doctest.h>

#include "ir/entry_point.h"
#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/mesa.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;
using Sources = std::vector<std::pair<std::string, std::string>>;

// Each stage's output, which its judge has accepted; or only the error.
std::vector<std::string> linked(const Sources& sources, std::string_view targetName, const EmitOptions& controls = {}) {
  Target target = Target::parse(targetName).value();
  std::vector<LinkedStage> stages;
  for (const auto& [name, source] : sources)
    stages.push_back(
        {load(name, source.starts_with("#version") ? source : "#version 460\n" + source).value.value(), controls});
  if (std::vector<Diagnostic> errors = link(stages, target); !errors.empty()) return {errors[0].text()};
  std::vector<std::string> outputs;
  for (const auto& [shader, options] : stages) {
    Result<std::string> code = emit(shader, target, options);
    if (!code.value) return {code.diagnostics[0].text()};
    outputs.push_back(disassemble(*code.value));
    CAPTURE(outputs.back());
    CHECK(judge(target.language, *code.value, stageOf(shader.module, shader.module.entryPoints[0])) == "");
  }
  return outputs;
}

const Sources kScene = {{"a.frag", R"(
    layout(set = 1, binding = 0) uniform Material { vec4 tint; };
    layout(set = 1, binding = 2) uniform sampler2D albedo;
    layout(location = 0) flat in vec2 uv;
    layout(location = 5) in vec2 unwritten;
    layout(location = 0) out vec4 colour;
    void main() { colour = tint * texture(albedo, uv); })"},
                        {"a.vert", R"(
    layout(set = 0, binding = 0) uniform Camera { mat4 view; };
    layout(set = 1, binding = 1) uniform sampler2D heights[2];
    layout(location = 0) in vec4 corner;
    layout(location = 1) in vec3 normal;
    layout(location = 0) out vec2 uv;
    layout(location = 1) out vec3 unread;
    void main() { uv = corner.xy; unread = normal; gl_Position = view * textureLod(heights[1], uv, 0); })"}};

}  // namespace

TEST_CASE("link: stages share one table of slots") {
  std::vector<std::string> metal = linked(kScene, "msl");
  checkMentions(metal.at(1), {"camera [[buffer(0)]]", "heights [[texture(1)]]"});
  checkMentions(metal.at(0), {"material [[buffer(1)]]", "albedo [[texture(0)]]"});

  std::vector<std::string> gl = linked(kScene, "glsl-460");
  checkMentions(gl.at(1), {"binding = 0, std140) uniform Camera", "binding = 0) uniform sampler2D heights"});
  checkMentions(gl.at(0), {"binding = 1, std140) uniform Material", "binding = 2) uniform sampler2D albedo"});

  EmitOptions clash{.slots = {{.name = "Material", .kind = SlotClass::B, .index = 0, .space = 0}}};
  CHECK(mentions(linked(kScene, "hlsl", clash).at(0), "would both have the slot b0"));
}

TEST_CASE("link: a choice by one stage's name counts for all, and OpenGL's pairs get a unit each") {
  std::string declarations = "layout(binding = 1) uniform sampler a; layout(binding = 2) uniform sampler b;";
  Sources sources = {{"a.vert", declarations + R"(layout(binding = 0) uniform texture2D height;
                        void main() { gl_Position = textureLod(sampler2D(height, a), vec2(0), 0); })"},
                     {"a.frag", declarations + R"(layout(binding = 0) uniform texture2D relief; out vec4 colour;
                        void main() { colour = texture(sampler2D(relief, b), vec2(0)); })"}};
  EmitOptions controls{.slots = {{.name = "height", .kind = SlotClass::T, .index = 9}}};
  CHECK(mentions(linked(sources, "hlsl", controls).at(1), "relief : register(t9, space0)"));
  std::vector<std::string> gl = linked(sources, "glsl-460");
  CHECK(mentions(gl.at(0), "binding = 0) uniform sampler2D"));
  CHECK(mentions(gl.at(1), "binding = 1) uniform sampler2D"));
}

TEST_CASE("link: varyings agree, and those that no stage reads can be stripped") {
  std::vector<std::string> gl = linked(kScene, "glsl-460");
  CHECK(!mentions(gl.at(0), "unwritten"));
  checkMentions(gl.at(1), {"flat out vec2 uv", "unread"});
  for (const char* target : {"spirv", "glsl-460", "hlsl", "msl"}) {
    std::string vertex = linked(kScene, target, {.stripsUnused = true}).at(1);
    CHECK(mentions(vertex, "uv"));
    CHECK(!mentions(vertex, "unread"));
    CHECK(!mentions(vertex, "normal"));
  }
}

TEST_CASE("link: an input may be narrower than its output") {
  Sources sources = {{"a.vert", "layout(location = 0) out vec4 wide; void main() { gl_Position = wide = vec4(1); }"},
                     {"a.geom", R"(layout(lines) in; layout(points, max_vertices = 1) out;
                        layout(location = 0) in vec2 ends[]; layout(location = 0) out vec3 wide;
                        void main() { vec2 both[2] = ends; wide = vec3(both[gl_PrimitiveIDIn], ends[1].y); EmitVertex(); })"},
                     {"a.frag", R"(layout(location = 0) in vec2 narrow; layout(location = 0) out vec2 colour;
                        void main() { colour = narrow * narrow.y; })"}};
  for (const char* target : {"spirv", "hlsl"}) CHECK(linked(sources, target).size() == 3);
  std::vector<std::string> gl = linked(sources, "glsl-460");
  CHECK(GlProgram({{Vertex, gl.at(0)}, {Geometry, gl.at(1)}, {Fragment, gl.at(2)}}).complaint == "");
  checkMentions(linked({sources[0], sources[2]}, "msl").at(1), {"float4 narrow [[user(locn0)]]"});
  Sources interpolated = {
      sources[0],
      {"a.frag", "layout(location = 0) in float x; out float c; void main() { c = interpolateAtCentroid(x); }"}};
  checkMentions(linked(interpolated, "glsl-vk").at(1), {"interpolateAtCentroid(x).x"});
}

TEST_CASE("link: a stage for Direct3D declares all that the one before it gives") {
  Sources sources = {{"a.vert", R"(layout(location = 0) flat out int id; layout(location = 27) out vec2 uv;
                        layout(location = 28) out vec2 last;
                        void main() { uv = last = vec2(id = 1); gl_ClipDistance[1] = 2; gl_Position = vec4(1); })"},
                     {"a.frag", R"(layout(location = 27) in vec2 uv; layout(location = 0) out vec2 colour;
                        void main() { colour = uv * gl_ClipDistance[0] * float(gl_FrontFacing); })"}};
  std::string members =
      "    nointerpolation int4 id : TEXCOORD0;\n    float4 uv : TEXCOORD27;\n"
      "    float4 last : TEXCOORD28;\n    float2 clipDistance0 : SV_ClipDistance0;\n";
  for (const char* target : {"hlsl", "hlsl-5.0"}) {
    std::vector<std::string> hlsl = linked(sources, target);
    for (size_t stage : {0U, 1U}) checkMentions(hlsl.at(stage), {"SV_Position;\n" + members});
  }
}

TEST_CASE("link: Direct3D 11 needs it where a register depends on the other stage") {
  auto alone = [](const std::string& name, const std::string& source) {
    return compile(name, "#version 460\n" + source, "hlsl-5.0");
  };
  checkMentions(alone("a.frag", "out float c; void main() { c = gl_Layer; }"),
                {"the register of SV_RenderTargetArrayIndex", "--link"});
  checkMentions(alone("a.vert", "layout(location = 26) out float far; void main() { far = 1; }"),
                {"the register of location 26"});
  checkMentions(
      alone(
          "a.geom",
          "layout(points) in; layout(points, max_vertices = 1) out; void main() { gl_PrimitiveID = 1; EmitVertex(); }"),
      {"the register of SV_PrimitiveID"});
  checkMentions(linked({{"a.frag", "out float c; void main() { c = gl_Layer; }"}}, "hlsl-5.0").at(0), {"compile both"});
}

TEST_CASE("link: only the last stage before the rasteriser converts positions") {
  std::vector<std::string> glsl = linked({{"a.vert", "void main() { gl_Position = vec4(1); }"}, {"a.geom", R"(
    layout(points) in;
    layout(points, max_vertices = 1) out;
    void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); })"}},
                                         "glsl-vk", {.flipsY = true});
  CHECK(!mentions(glsl.at(0), "-gl_Position.y"));
  CHECK(mentions(glsl.at(1), "-gl_Position.y"));
}

TEST_CASE("link: a mismatch is an error that names both sides") {
  auto errorWith = [](const std::string& name, const std::string& source) {
    return linked({kScene[1], {name, source}}, "spirv").at(0);
  };
  checkMentions(errorWith("b.frag", "layout(location = 1) in vec4 n; out vec4 c;\nvoid main() { c = n; }"),
                {"b.frag:3: error: the input 'n' is a float4 at location 1, where a.vert has a float3"});
  checkMentions(errorWith("b.frag", "layout(location = 2) in vec4 n; out vec4 c; void main() { c = n; }"),
                {"a.vert has no output"});
  checkMentions(errorWith("b.frag", "layout(binding = 0) uniform sampler2D s; void main() {}"),
                {"set 0, binding 0 is a texture or sampler here, and a uniform buffer in a.vert"});
  checkMentions(errorWith("b.vert", "void main() {}"), {"a Vertex stage cannot follow the Vertex stage in a.vert"});
}

TEST_CASE("link: a kernel's units are packed where an array covers a later binding") {
  checkMentions(compile("a.comp", R"(#version 460
    layout(binding = 0) uniform sampler2D layers[2];
    layout(binding = 1) uniform sampler2D mask;
    layout(binding = 2) buffer Result { vec4 result; };
    void main() { result = textureLod(layers[1], vec2(0), 0) * textureLod(mask, vec2(0), 0); })",
                        "glsl-460"),
                {"binding = 2) uniform sampler2D mask"});
}

TEST_CASE("link: OpenGL source is matched by name") {
  Sources sources = {
      {"a.vert", "#version 330\nout vec2 a; out vec4 b; void main() { a = vec2(1); b = gl_Position = vec4(2); }"},
      {"a.frag", "#version 330\nin vec4 b; out vec4 colour; void main() { colour = b; }"}};
  for (const std::string& stage : linked(sources, "msl")) CHECK(mentions(stage, " b [[user(locn1)]]"));
  CHECK(mentions(linked(sources, "glsl-330").at(1), "\nin vec4 b;"));
}

TEST_CASE("link: the tessellation stages tell each other what Direct3D must know") {
  std::vector<std::string> hlsl =
      linked({{"a.tesc",
               "layout(vertices = 9) out; void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }"},
              {"a.tese",
               "layout(quads, fractional_even_spacing, cw) in; void main() { gl_Position = gl_in[0].gl_Position; }"}},
             "hlsl");
  checkMentions(hlsl.at(0), {"[domain(\"quad\")]", "fractional_even", "triangle_cw"});
  checkMentions(hlsl.at(1), {"OutputPatch<StageInput, 9>"});
}

}  // namespace sheen::test
