#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

using enum SlotClass;

std::string describe(const NamedSlot& named) {
  auto [kind, index, space, count] = named.slot;
  return fmt::format(" {}{}:{}{}={}", nameOf(kind), index, space, count == 1 ? "" : fmt::format("[{}]", count),
                     named.name);
}

// A line for each resource, from the report on a compute shader that its judge accepts; or the error.
std::string slotsOf(const std::string& source, std::string_view target, const EmitOptions& controls = {}) {
  EmitReport report;
  std::string output = compileWith(controls, "a.comp", "#version 460\n" + source, target, &report);
  if (mentions(output, "error:")) return output;
  CHECK(judge(Target::parse(target).value().language, output, spv::ExecutionModel::GLCompute) == "");
  std::string lines;
  for (const ResourceReport& resource : report.resources) {
    lines += resource.name + ":";
    for (const NamedSlot& slot : resource.slots) lines += describe(slot);
    lines += '\n';
  }
  return lines;
}

const std::string kScene = R"(
  layout(set = 1, binding = 2) uniform sampler2D albedo;
  layout(set = 0, binding = 1) buffer Results { vec4 values[]; } results;
  layout(push_constant) uniform Draw { vec2 uv; };
  layout(set = 0, binding = 0) uniform Spare { float unused; } spare;
  void main() { results.values[0] = textureLod(albedo, uv, 0); })";

}  // namespace

TEST_CASE("slots: the report gives each resource's slots and names in each target") {
  checkMentions(slotsOf(kScene, "spirv"),
                {"albedo: binding2:1=albedo\n", "Draw: push0:0=\n", "spare: binding0:0=spare\n"});
  checkMentions(slotsOf(kScene, "glsl-vk"), {"results: binding1:0=results\n", "Draw: push0:0=Draw\n"});
  checkMentions(slotsOf(kScene, "hlsl"), {"albedo: t2:1=albedo s2:1=albedo_sampler\n", "results: u1:0=results\n",
                                          "Draw: b0:32=Draw\n", "spare: b0:0=Spare\n"});
  checkMentions(slotsOf(kScene, "msl"), {"albedo: texture2:0=albedo sampler2:0=albedo_sampler\n",
                                         "Draw: buffer30:0=draw\n", "spare: buffer0:0=spare\n"});
  for (const char* target : {"spirv", "glsl-vk", "hlsl", "msl"})
    checkMentions(slotsOf(kScene, target, {.strips = true, .stripsUnused = true}), {"spare:\n", "albedo: "});
}

TEST_CASE("slots: a choice counts for its own API, and a shift for what is not chosen") {
  EmitOptions controls{.slots = {{.name = "albedo", .kind = T, .index = 7, .space = 3},
                                 {.name = "Results", .kind = Buffer, .index = 5},
                                 {.point = {1, 2}, .kind = Binding, .index = 9, .space = 0},
                                 {.point = kPushConstants, .kind = B, .index = 4, .space = 0},
                                 {.name = "absent", .kind = T}},
                       .shifts = {{S, 10}, {T, 20}, {Buffer, 5}, {Binding, 100, 0}}};
  checkMentions(slotsOf(kScene, "hlsl", controls), {"albedo: t7:3=albedo s12:1=", "Draw: b4:0=", "results: u1:0="});
  checkMentions(slotsOf(kScene, "msl", controls), {"results: buffer5:", "spare: buffer6:", "albedo: texture2:"});
  checkMentions(slotsOf(kScene, "spirv", controls), {"albedo: binding9:0=", "results: binding101:0="});
  checkMentions(compileWith(controls, "a.comp", "#version 460\n" + kScene, "glsl-vk"),
                {"binding = 9) uniform sampler2D albedo"});
  controls.strips = true;
  checkMentions(slotsOf(kScene, "hlsl", controls), {"albedo: t7:3="});
}

TEST_CASE("slots: an overlap is an error, unless an unused resource can give way") {
  auto choosing = [](SlotChoice choice) { return EmitOptions{.slots = {std::move(choice)}}; };
  CHECK(
      mentions(slotsOf(kScene, "spirv", choosing({"albedo", {}, Binding, 1, 0})), "would both have the slot binding1"));
  CHECK(mentions(slotsOf(kScene, "hlsl", choosing({"Draw", {}, B, 0, 0})), "spare:\n"));
  CHECK(mentions(slotsOf(kScene, "hlsl", choosing({"albedo", {}, U, 0})), "cannot have the slot u0"));
  CHECK(mentions(slotsOf(kScene, "msl", choosing({"results", {}, Buffer, 31})), "outside 0 to 30"));
  CHECK(mentions(slotsOf(kScene, "msl", {.slots = {{"results", {}, Buffer, 3}, {"Draw", {}, Buffer, 3}}}), "is taken"));
  CHECK(mentions(slotsOf(kScene, "hlsl", {.shifts = {{U, ~0U}}}), "no slot as high"));
  std::string samplers = R"(
    layout(binding = 0) uniform sampler2D many[16];
    layout(binding = 1) uniform sampler2D one;
    layout(binding = 2) buffer Results { vec4 result; };
    void main() { result = textureLod(one, vec2(0), 0))";
  CHECK(mentions(slotsOf(samplers + "; }", "msl"), "one_sampler"));
  CHECK(mentions(slotsOf(samplers + " + textureLod(many[3], vec2(0), 0); }", "msl"), "no room for"));
}

TEST_CASE("slots: a Direct3D 12 register does not depend on what else the module declares") {
  std::string mask = R"(
    layout(binding = 1) uniform texture2D mask;
    layout(binding = 9) buffer Results { vec4 result; };
    void main() {})";
  std::string others = R"(
    layout(binding = 0) uniform texture2D layers[3];
    layout(set = 2, binding = 4) uniform texture2D flats[8];
    layout(set = 2, binding = 4) uniform textureCube cubes[8];)";
  checkMentions(slotsOf(mask, "hlsl"), {"mask: t1:0="});
  checkMentions(slotsOf(others + mask, "hlsl"),
                {"mask: t1:0=", "layers: t0:10000[3]=", "flats: t4:30004[8]=", "cubes: t4:1030004[8]="});
}

TEST_CASE("slots: the report has the version, the entry point, host values and the next compiler's flags") {
  std::string source = R"(#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 3) buffer Results { float16_t scale; float values[]; };
    void main() { values[gl_NumWorkGroups.x] = isnan(scale) ? values.length() : 0; })";
  EmitReport report;
  compileWith({}, "a.comp", source, "hlsl", &report);
  CHECK(report.version == 62);
  CHECK(report.compilerFlags == std::vector<std::string>{"-enable-16bit-types"});
  REQUIRE(report.hostValues.size() == 1);
  CHECK(report.hostValues[0].value == HostValue::WorkgroupCount);
  CHECK(describe(report.hostValuesSlot.value()) == " b1:32=HostValues");

  compileWith({.slots = {{.point = kHostValues, .kind = Buffer, .index = 8}}}, "a.comp", source, "msl", &report);
  CHECK(report.version == 23);
  CHECK(report.entryPoint == "main0");
  CHECK(report.compilerFlags == std::vector<std::string>{"-fno-fast-math"});
  REQUIRE(report.hostValues.size() == 1);
  CHECK(report.hostValues[0].offset == 32 + 4 * 3);
  CHECK(report.hostValues[0].buffer == BindingPoint{0, 3});
  CHECK(describe(report.hostValuesSlot.value()) == " buffer8:0=host");

  compileWith({}, "a.comp", source, "spirv-1.5", &report);
  CHECK(report.version == 15);
  CHECK(!report.hostValuesSlot);
}

}  // namespace sheen::test
