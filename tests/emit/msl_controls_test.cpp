// What Metal has of its own: argument buffers, tables, mesh stages, half and platforms.
#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/msl_judge.h"

namespace sheen::test {
namespace {

std::string unjudged(const std::string& name, const std::string& source, const EmitOptions& controls = {},
                     std::string_view target = "msl", EmitReport* report = nullptr) {
  return compileWith(controls, name, "#version 460\n" + source, target, report, {.source = {.environment = {2, 5}}});
}

std::string metal(const std::string& name, const std::string& source, const EmitOptions& controls = {},
                  EmitReport* report = nullptr) {
  std::string msl = unjudged(name, source, controls, "msl", report);
  CAPTURE(msl);
  CHECK(judgeMsl(msl) == "");
  return msl;
}

const std::string kBindless = R"(#extension GL_EXT_nonuniform_qualifier : require
  layout(set = 0, binding = 1) uniform sampler2D flats[];
  layout(set = 0, binding = 1) uniform samplerCube cubes[];
  layout(set = 1, binding = 0) uniform Camera { vec3 eye; int index; } camera;
  layout(set = 1, binding = 2) uniform sampler2D layers[2];
  layout(set = 1, binding = 3) readonly buffer Weights { float values[]; } weights[];
  layout(location = 0) out vec4 colour;
  void main() {
    colour = texture(flats[camera.index], camera.eye.xy) + texture(cubes[camera.index], camera.eye) +
             texture(layers[1], camera.eye.xy) * weights[camera.index].values.length();
  })";

}  // namespace

TEST_CASE("MSL: an unbounded array is a table in a buffer slot") {
  EmitReport report;
  checkMentions(metal("a.frag", kBindless, {}, &report),
                {"const device sheen_entry<texture2d<float>>* flats_table [[buffer(1)]]",
                 "const device sampler* flats_sampler = &flats_sampler_table->value;",
                 "// The size of weights is at bufferSizes[32]", "host.bufferSizes[int(32u + uint(camera.index))]"});
  const auto& flats = *std::ranges::find(report.resources, "flats", &ResourceReport::name);
  REQUIRE(flats.slots.size() == 2);
  CHECK((flats.slots[0].isTable && !flats.slots[0].isSampler && flats.slots[0].name == "flats_table"));
  CHECK((flats.slots[1].isTable && flats.slots[1].isSampler));
}

TEST_CASE("MSL: an id in an argument buffer follows from the binding, or is chosen") {
  EmitOptions controls{.metal = {.argumentBufferSets = ~0U}};
  checkMentions(metal("a.frag", kBindless, controls),
                {"const device Set1& set1 [[buffer(1)]]", "constant void* sheen_gap0 [[id(0)]] [2];",
                 "sheen_entry<texture2d<float>>* flats [[id(2)]];", "sheen_entry<sampler>* flats_sampler [[id(3)]];",
                 "cubes = &((const device sheen_entry<texturecube<float>>*)set0.flats)->value;",
                 "constant Camera* camera [[id(0)]];", "constant Camera& camera = *set1.camera;"});
  controls.slots = {{.name = "layers", .kind = SlotClass::Id, .index = 1},
                    {.point = {1, kWholeSet}, .kind = SlotClass::Buffer, .index = 9}};
  checkMentions(metal("a.frag", kBindless, controls),
                {"array<texture2d<float>, 2> layers [[id(1)]];", "array<sampler, 2> layers_sampler [[id(3)]];",
                 "set1 [[buffer(9)]]"});
  controls.slots[0].index = 0;
  CHECK(mentions(unjudged("a.frag", kBindless, controls), "would both have the slot id0"));
  CHECK(!mentions(metal("a.frag", kBindless, {.metal = {.argumentBufferSets = 1}}), "Set1"));
}

TEST_CASE("MSL: a mesh shader hands over its outputs after a barrier that every invocation reaches") {
  std::string payload = R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 8) in;
    struct Payload { vec4 corners[8]; };
    taskPayloadSharedEXT Payload payload;)";
  checkMentions(metal("a.task", payload + R"(
    void main() { payload.corners[gl_LocalInvocationIndex] = vec4(1); barrier(); EmitMeshTasksEXT(2, 1, 1); })"),
                {"// Metal Shading Language 3.0", "[[object]] void main0(", "object_data Payload& payload [[payload]]",
                 "mem_flags::mem_object_data", "sheen_grid.set_threadgroups_per_grid(uint3(2u, 1u, 1u));"});
  std::string mesh = metal("a.mesh", payload + R"(
    layout(lines, max_vertices = 20, max_primitives = 10) out;
    layout(location = 1) out Corner { vec2 uv[2]; } corners[];
    layout(location = 0) perprimitiveEXT out vec3 tint[];
    void main() {
      SetMeshOutputsEXT(6, 3);
      uint i = gl_LocalInvocationIndex;
      for (uint j = 0; j < 2; j++) {
        if (i + j >= 6) return;
        corners[i].uv[j] = vec2(i);
      }
      gl_MeshVerticesEXT[i].gl_Position = payload.corners[i];
      gl_PrimitiveLineIndicesEXT[i / 2] = uvec2(i, i ^ 1);
      gl_MeshPrimitivesEXT[i / 2].gl_Layer = 1;
      tint[i / 2] = vec3(i);
    })");
  checkMentions(mesh, {"mesh<main0_out, main0_primitive, 20, 10, topology::line> sheen_mesh",
                       "const object_data Payload& payload", "corners_uv_1 [[user(locn2)]]",
                       "float3 tint [[user(locn0)]];\n    uint render_target_array_index [[", "vertex_index += 8u",
                       "sheen_mesh.set_primitive(primitive_index, primitive);"});
  CHECK(!mentions(mesh, "point_size"));
  CHECK(!mentions(mesh.substr(mesh.find("[[mesh]]")), "return"));
  CHECK(mesh.find("threadgroup_barrier") < mesh.find("set_vertex"));
}

TEST_CASE("MSL: a clip distance is a varying too, and a cull distance is refused") {
  checkMentions(metal("a.vert", "in float d; void main() { gl_ClipDistance[1] = d; }"),
                {"[[clip_distance]] [2]", "[[user(clip1)]]"});
  checkMentions(metal("a.frag", "out float colour; void main() { colour = gl_ClipDistance[1]; }"), {"[[user(clip1)]]"});
  checkMentions(unjudged("a.vert", "in float d; void main() { gl_CullDistance[0] = d; }"),
                {"a cull distance cannot be written in MSL"});
  checkMentions(unjudged("a.frag", "out float colour; void main() { colour = gl_CullDistance[0]; }"),
                {"a cull distance cannot be written in MSL"});
}

TEST_CASE("MSL: mediump is half only if asked for, and never in a buffer or varying") {
  std::string source = R"(
    layout(binding = 0) uniform Light { mediump vec3 direction; float power; };
    layout(location = 0) in mediump vec3 normal;
    layout(location = 0) out mediump vec4 colour;
    void main() {
      mediump float lit = max(dot(normal, direction), 0.25);
      for (int i = 0; i < int(power); i++) lit *= lit;
      colour = vec4(lit * power);
    })";
  CHECK(!mentions(metal("a.frag", source), "half"));
  checkMentions(metal("a.frag", source, {.metal = {.hasHalfMediump = true}}),
                {"half lit = max(dot(half3(in.normal), half3(", "lit *= lit", "float(lit) * ", "float3 normal [[",
                 "float3 direction;"});
}

TEST_CASE("MSL: a version's limits are those of the platform, or of both") {
  std::string source = "layout(location = 0) out ivec4 id; void main() { id = ivec4(gl_PrimitiveID); }";
  using Platform = MetalOptions::Platform;
  CHECK(mentions(unjudged("a.frag", source, {.metal = {Platform::MacOs}}, "msl-2.2"), "2.2 for macOS"));
  CHECK(mentions(unjudged("a.frag", source, {.metal = {Platform::Ios}}, "msl-2.2"), "PrimitiveId needs msl-2.3"));
  CHECK(mentions(unjudged("a.frag", source, {}, "msl-2.2"), "PrimitiveId needs msl-2.3"));
}

TEST_CASE("MSL: what Metal lacks is built from what it has") {
  checkMentions(metal("a.frag", R"(#extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_clustered : require
    layout(binding = 0) uniform sampler1DShadow row;
    layout(location = 0) flat in int n;
    layout(location = 0) out vec2 colour;
    void main() { colour = vec2(texture(row, vec3(0.25)), subgroupExclusiveMin(n) + subgroupClusteredAdd(n, 8)); })"),
                {"depth2d<float> row", "float2(0.25, 0.5)", "sheen_lanes_min<int>(in.n, 2147483647, 0u, ",
                 "sheen_lanes_sum<uint>(", "float4 colour [[color(0)]]", ", 0.0, 1.0);"});
  CHECK(mentions(unjudged("a.geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"),
                 "the Geometry stage cannot be written in MSL"));
}

}  // namespace sheen::test
