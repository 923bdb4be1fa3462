#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"
#include "tests/support/mesa.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

std::string accepted(const std::string& name, const std::string& source, const char* target,
                     const EmitOptions& options = {}) {
  std::string glsl = compileWith(options, name, source, target);
  CAPTURE(glsl);
  REQUIRE(glsl.starts_with("#version"));
  CHECK(GlProgram({{stageFromFileName(name).value(), glsl}}).complaint == "");
  return glsl;
}

std::string fragment(const std::string& declarations, const std::string& value) {
  return "#version 460\n" + declarations +
         "\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(" +
         value + "); }";
}

std::string linkAll(const std::vector<std::pair<std::string, std::string>>& sources, const char* target) {
  std::vector<GlStage> stages;
  stages.reserve(sources.size());
  for (const auto& [name, source] : sources)
    stages.push_back({stageFromFileName(name).value(), compile(name, source, target)});
  return GlProgram(stages).complaint;
}

const std::string kWebVertices = R"(#version 300 es
  struct Wave { float height; bool isOn; };
  uniform mat4 u_matrix;
  uniform Wave _waves[2];
  uniform Camera { vec3 eye_; };
  in vec4 a_position;
  out vec2 v_uv;
  flat out int v_id;
  void main() {
    v_uv = eye_.xy;
    v_id = gl_VertexID + gl_InstanceID + __VERSION__;
    gl_Position = u_matrix * a_position + (_waves[gl_VertexID & 1].isOn ? _waves[0].height : 0.0);
  })";

const std::string kWebPixels = R"(#version 300 es
  precision mediump float;
  uniform sampler2D sampler;
  uniform float gain_;
  flat in highp int v_id;
  in vec2 v_uv;
  out vec4 colour;
  void main() { colour = texture(sampler, v_uv) * gain_ + float(v_id); })";

}  // namespace

TEST_CASE("OpenGL: a feature is refused before the version that has it, which the error names") {
  struct Row {
    const char* declarations;
    const char* value;
    const char* before;
    const char* first;
  };
  const char* texture = "layout(binding = 0) uniform sampler2D t;";
  for (Row row : std::initializer_list<Row>{
           {"", "bitCount(int(v.x))", "glsl-330", "glsl-400"},
           {"", "bitCount(int(v.x))", "essl-300", "essl-310"},
           {"", "ldexp(v.x, int(v.y))", "essl-300", "essl-310"},
           {"", "packHalf2x16(v.xy)", "glsl-410", "glsl-420"},
           {"", "dFdxFine(v)", "glsl-440", "glsl-450"},
           {"", "sqrt(double(v.x))", "glsl-330", "glsl-400"},
           {"", "gl_HelperInvocation", "glsl-440", "glsl-450"},
           {"layout(location = 1, component = 2) in float late;", "late", "glsl-430", "glsl-440"},
           {"layout(binding = 0) buffer B { float f; };", "f", "glsl-420", "glsl-430"},
           {"layout(binding = 0) uniform U { float f[2][2]; };", "f[1][1]", "essl-300", "essl-310"},
           {"layout(binding = 0, rgba8) uniform image2D i;", "imageLoad(i, ivec2(v))", "essl-300", "essl-310"},
           {"layout(binding = 0) uniform sampler2D t[2];", "texture(t[int(v.z)], v.xy)", "glsl-330", "glsl-400"},
           {"layout(binding = 0) uniform samplerCubeArray t;", "texture(t, v)", "essl-300", "essl-310"},
           {"layout(binding = 0) uniform samplerBuffer t;", "texelFetch(t, 1)", "essl-300", "essl-310"},
           {"float stay() { for (;;) {} return 0.0; }", "gl_FragCoord.x > 9.0 ? stay() : 0.0", "essl-300", "essl-310"},
           {"layout(location = 0, index = 1) out vec4 other;", "other = v", "essl-300", "essl-310"},
           {texture, "textureGather(t, v.xy)", "glsl-330", "glsl-400"},
           {texture, "textureGather(t, v.xy) + textureQueryLevels(t) + bitCount(int(v.x))", "glsl-330", "glsl-430"},
       }) {
    CAPTURE(std::string(row.value));
    std::string source = fragment(row.declarations, row.value);
    CHECK(mentions(compile("a.frag", source, row.before),
                   std::string("the lowest version that would do is ") + row.first));
    accepted("a.frag", source, row.first);
  }
}

TEST_CASE("OpenGL: what no version has is refused by name, unless it is unused") {
  std::string doubles = "layout(binding = 0) uniform U { double d; };";
  CHECK(mentions(compile("a.frag", fragment(doubles, "d"), "essl-320"), "a 64-bit float cannot be written in GLSL ES"));
  CHECK(!mentions(accepted("a.frag", fragment(doubles, "v"), "essl-300"), "double"));
  CHECK(mentions(accepted("a.frag", fragment(doubles, "v"), "glsl-400"), "double d;"));
  CHECK(mentions(
      compile("a.frag", fragment("layout(binding = 0) uniform sampler2D t;", "textureOffset(t, v.xy, ivec2(8, 0))"),
              "essl-300"),
      "offset"));

  std::string subgroups = fragment("#extension GL_KHR_shader_subgroup_arithmetic : require", "subgroupAdd(v)");
  CHECK(mentions(compile("a.frag", subgroups, "glsl-460"), "needs GL_KHR_shader_subgroup_arithmetic"));
  CHECK(mentions(compileWith({.gl = {.usesRareFeatures = true}}, "a.frag", subgroups, "glsl-460"), "subgroupAdd(v)"));
}

TEST_CASE("OpenGL: old versions get fma and integer mix spelled out") {
  std::string glsl =
      accepted("a.frag", fragment("", "fma(v, v, v) + mix(ivec4(v), ivec4(v.yzwx), lessThan(v, v.wzyx))"), "essl-300");
  CHECK(mentions(glsl, "location_0 * location_0 + location_0"));
  CHECK(!mentions(glsl, "mix("));
}

TEST_CASE("OpenGL: a unit goes by set, binding and class") {
  std::string source = fragment(
      R"(layout(set = 1, binding = 2) uniform texture2D image;
    layout(binding = 3) uniform sampler near; layout(binding = 4) uniform sampler far;
    layout(set = 1, binding = 5) uniform U { vec4 u; }; layout(push_constant) uniform P { vec4 p; };
    layout(input_attachment_index = 0, binding = 7) uniform subpassInput below;)",
      "texture(sampler2D(image, far), v.xy) + texture(sampler2D(image, near), v.xy) + u + p + subpassLoad(below)");
  std::string glsl = accepted("a.frag", source, "glsl-420");
  CHECK(mentions(glsl, "layout(binding = 18) uniform sampler2D image_near;"));
  CHECK(mentions(glsl, "layout(binding = 24) uniform sampler2D image_far;"));
  CHECK(mentions(glsl, "layout(binding = 21, std140) uniform U {"));
  CHECK(mentions(glsl, "layout(binding = 15, std140) uniform P {"));
  CHECK(mentions(glsl, "texelFetch(below, ivec2(gl_FragCoord.xy), 0)"));
  CHECK(mentions(accepted("a.frag", source, "glsl-330"), "uniform sampler2D image_near;  // binding = 18"));
  EmitOptions chosen{.slots = {{.name = "image_far", .kind = SlotClass::TextureUnit, .index = 1}}};
  CHECK(mentions(accepted("a.frag", source, "glsl-420", chosen), "layout(binding = 1) uniform sampler2D image_far;"));

  std::string covered = fragment("layout(binding = 0) uniform sampler2D a[2]; layout(binding = 1) uniform sampler2D b;",
                                 "texture(a[1], v.xy) + texture(b, v.xy)");
  checkMentions(accepted("a.frag", covered, "glsl-450"),
                {"binding = 24) uniform sampler2D a[2]", "binding = 1) uniform sampler2D b"});
}

TEST_CASE("OpenGL: stages that are compiled apart share a unit only for one resource") {
  struct Resource {
    std::string declaration, value;
  };
  auto combined = [](const std::string& place) {
    return Resource{"layout(" + place + ") uniform sampler2D t;", "textureLod(t, v.xy, 0)"};
  };
  auto paired = [](const std::string& sampler) {
    return Resource{"layout(binding = 4) uniform texture2D t; layout(binding = " + sampler + ") uniform sampler s;",
                    "textureLod(sampler2D(t, s), v.xy, 0)"};
  };
  auto block = [](const std::string& place) { return Resource{"layout(" + place + ") uniform U { vec4 u; };", "u"}; };
  const std::vector<Resource> resources = {combined("binding = 1"),
                                           combined("binding = 16"),
                                           combined("set = 1, binding = 0"),
                                           combined("set = 1, binding = 8"),
                                           combined("set = 4, binding = 0"),
                                           paired("5"),
                                           paired("6"),
                                           block("binding = 15"),
                                           block("push_constant"),
                                           block("binding = 1"),
                                           {"layout(binding = 0) uniform sampler2D t[3];", "textureLod(t[2], v.xy, 0)"},
                                           {"layout(binding = 0) uniform U { vec4 u; } us[2];", "us[1].u"}};
  auto slotIn = [](const std::string& name, const Resource& resource) {
    EmitReport report;
    std::string body = name == "a.vert" ? "gl_Position" : "colour";
    compileWith({}, name,
                "#version 460\n" + resource.declaration + "in vec4 v; out vec4 colour; void main() { " + body + " = " +
                    resource.value + "; }",
                "glsl-460", &report);
    return report.resources.at(0).slots.at(0).slot;
  };
  std::vector<Slot> vertex;
  std::vector<Slot> pixel;
  for (const Resource& resource : resources) {
    vertex.push_back(slotIn("a.vert", resource));
    pixel.push_back(slotIn("a.frag", resource));
  }
  for (size_t i = 0; i < resources.size(); ++i) {
    for (size_t j = 0; j < resources.size(); ++j) {
      CAPTURE(resources[i].declaration + resources[j].declaration);
      auto [one, other] = std::pair(vertex[i], pixel[j]);
      CHECK((i == j || one.kind != other.kind || one.index + one.count <= other.index ||
             other.index + other.count <= one.index));
    }
    CHECK(std::max(vertex[i].index + vertex[i].count, pixel[i].index + pixel[i].count) <= 32);
  }
  for (size_t shared : {0U, 2U, 8U, 9U}) CHECK(vertex[shared] == pixel[shared]);
  checkMentions(compile("a.vert",
                        "#version 460\nlayout(binding = 0) uniform sampler2D t[9];"
                        "void main() { gl_Position = textureLod(t[8], vec2(0), 0); }",
                        "glsl-460"),
                {"'t' (set 0, binding 0) does not fit", "--link"});
}

TEST_CASE("OpenGL: an HLSL stage counts by binding, as a GLSL stage beside it does, unless it is a kernel") {
  std::string resources = "cbuffer U : register(b1) { float4 u; }; Texture2D t : register(t1);";
  checkMentions(accepted("a.frag.hlsl", resources + "float4 main() : SV_Target { return u + t.Load(0); }", "glsl-460"),
                {"binding = 4, std140) uniform U", "binding = 5) uniform sampler2D t"});
  checkMentions(accepted("a.comp.hlsl",
                         resources + "RWTexture2D<float4> o : register(u2);"
                                     "[numthreads(1, 1, 1)] void main() { o[int2(0, 0)] = u + t.Load(0); }",
                         "glsl-460"),
                {"binding = 1, std140) uniform U", "binding = 1) uniform sampler2D t", "binding = 2, rgba32f)"});
}

TEST_CASE("OpenGL: blocks are padded, or plain on request, and constants are macros") {
  std::string source = fragment(R"(layout(binding = 0) uniform Light { float a; layout(offset = 52) float b; };
    layout(constant_id = 3) const uint taps = 4;)",
                                "a + b * taps");
  std::string glsl = accepted("a.frag", source, "essl-300");
  CHECK(mentions(glsl, "    uint padding_2;\n    uvec4 padding_3[2];\n    uint padding_4;\n    float b;"));
  CHECK(mentions(glsl, "#ifndef SHEEN_CONSTANT_3\n#define SHEEN_CONSTANT_3 4u\n#endif"));
  CHECK(GlProgram({{Fragment, glsl.insert(glsl.find('\n'), "\n#define SHEEN_CONSTANT_3 9")}}).complaint == "");

  GlProgram plain({{Fragment, accepted("a.frag", source, "essl-300", {.gl = {.hasPlainUniforms = true}})}});
  CHECK(glGetUniformLocation(plain.id, "Light.b") >= 0);
}

TEST_CASE("ES: relaxed precision is mediump, and lowers nothing else") {
  std::string source = R"(#version 450
    layout(binding = 0) uniform mediump sampler3D volume;
    layout(location = 0) in mediump vec3 v;
    layout(location = 0) out vec4 colour;
    void main() { mediump vec4 texel = texture(volume, v); highp float wide = v.x; colour = texel * texel + wide * 1e9; })";
  std::string glsl = accepted("a.frag", source, "essl-300");
  CHECK(mentions(glsl, "uniform mediump sampler3D volume;"));
  CHECK(mentions(glsl, "in mediump vec3 location_0;"));
  CHECK(mentions(glsl, "    mediump vec4 texel = texture("));
  CHECK(mentions(glsl, "    float wide = location_0.x;"));
  CHECK(mentions(accepted("a.frag", source, "essl-300", {.gl = {.fragmentPrecision = EsPrecision::Medium}}),
                 "precision mediump float;"));
}

TEST_CASE("OpenGL: five stages that name and group their varyings differently link") {
  std::vector<std::pair<std::string, std::string>> stages = {{"a.vert", R"(#version 450
        struct S { vec2 uv; int id[2]; };
        layout(location = 0) out S s;
        void main() { s = S(vec2(1), int[](gl_VertexIndex, 2)); gl_Position = vec4(1); })"},
                                                             {"a.tesc", R"(#version 450
        layout(vertices = 3) out;
        layout(location = 0) in In { vec2 a; int b[2]; } points[];
        layout(location = 0) out vec2 pairs[][2];
        layout(location = 4) patch out float weight;
        void put(int i) { pairs[gl_InvocationID] = vec2[](points[i].a, vec2(points[i].b[1])); }
        void main() { put(1); barrier(); weight = pairs[0][1].x; gl_TessLevelOuter[0] = gl_in[1].gl_Position.x; })"},
                                                             {"a.tese", R"(#version 450
        layout(triangles, cw) in;
        layout(location = 0) in vec2 both[][2];
        layout(location = 4) patch in float w;
        layout(location = 0) out vec2 uv;
        void main() { uv = both[1][1] * w; gl_Position = vec4(gl_TessCoord, 1); })"},
                                                             {"a.geom", R"(#version 450
        layout(triangles) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in vec2 before[];
        layout(location = 0) out vec4 after;
        void main() { after = before[2].xyxy; gl_Position = gl_in[0].gl_Position; EmitVertex(); })"},
                                                             {"a.frag", fragment("", "v")}};
  for (const char* target : {"glsl-400", "glsl-430", "essl-310", "essl-320"}) {
    CAPTURE(std::string(target));
    CHECK(linkAll(stages, target) == "");
  }
  CHECK(mentions(compile("a.tese", stages[2].second, "glsl-430"), "layout(ccw) in;"));
}

TEST_CASE("OpenGL source: its names reach OpenGL as they are") {
  for (const char* target : {"essl-300", "glsl-330", "glsl-460"}) {
    CAPTURE(std::string(target));
    std::string vertices = accepted("a.vert", kWebVertices, target, {.strips = true});
    CHECK(mentions(vertices, "gl_VertexID + gl_InstanceID + 300"));
    GlProgram program({{Vertex, vertices}, {Fragment, accepted("a.frag", kWebPixels, target)}});
    REQUIRE(program.complaint == "");
    for (const char* name : {"u_matrix", "_waves[1].isOn", "sampler", "gain_"})
      CHECK(glGetUniformLocation(program.id, name) >= 0);
    CHECK(glGetUniformBlockIndex(program.id, "Camera") != GL_INVALID_INDEX);
    CHECK(glGetAttribLocation(program.id, "a_position") >= 0);
  }
  CHECK(mentions(
      accepted("a.frag",
               "/* A licence */\n#version 330\nuniform float gain = 2.0; out float c; void main() { c = gain; }",
               "glsl-330"),
      "uniform float gain = 2.0;\n\nvoid main() {\n    c = gain;"));
}

TEST_CASE("OpenGL source: a block of varyings links in WebGL, which has none") {
  CHECK(linkAll({{"a.vert", "#version 330\nout Data { vec2 uv; } o; void main() { o.uv = vec2(1); }"},
                 {"a.frag", "#version 330\nin Data { vec2 uv; }; out vec2 c; void main() { c = uv; }"}},
                "essl-300") == "");
}

TEST_CASE("OpenGL source: other APIs get a block, bindings and locations") {
  std::string vertices = compile("a.vert", kWebVertices, "glsl");
  std::string pixels = compile("a.frag", kWebPixels, "glsl");
  CHECK(mentions(vertices, "layout(set = 0, binding = 0, std140) uniform LooseUniforms {\n    mat4 u_matrix;"));
  CHECK(mentions(vertices, "gl_InstanceIndex - gl_BaseInstance"));
  CHECK(mentions(vertices, "layout(location = 1) out vec2 v_uv;"));
  CHECK(mentions(pixels, "layout(location = 1) in vec2 v_uv;"));
  CHECK(mentions(pixels, "layout(set = 1, binding = 1) uniform sampler2D"));
  CHECK(judgeSpirv(compile("a.vert", kWebVertices, "spirv")) == "");
  CHECK(judgeSpirv(compile("a.frag", kWebPixels, "spirv-1.5", unoptimised())) == "");
  CHECK(judgeHlsl(compile("a.vert", kWebVertices, "hlsl"), Vertex) == "");
  CHECK(mentions(
      compile("a.frag", "#version 330\nuniform float gain = 2.0; out float c; void main() { c = gain; }", "spirv"),
      "the uniform 'gain' has an initial value"));
}

TEST_CASE("OpenGL source: old Vulkan source keeps its bindings, and new OpenGL source is taken too") {
  CHECK(mentions(compile("a.frag", R"(#version 400
    #extension GL_ARB_shading_language_420pack : enable
    layout(binding = 3) uniform U { float u; }; layout(location = 0) out float c; void main() { c = u; })",
                         "glsl"),
                 "layout(set = 0, binding = 3, std140) uniform U {"));
  CHECK(
      mentions(accepted("a.frag", "#version 450\nuniform float u; in float v; out float c; void main() { c = u * v; }",
                        "glsl-450"),
               "\nin float v;"));
}

}  // namespace sheen::test
