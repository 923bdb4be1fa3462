#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

std::string checked(const std::string& glsl) {
  CAPTURE(glsl);
  CHECK(judgeGlsl(glsl, spv::ExecutionModel::Fragment) == "");
  return glsl;
}

std::string fromFragment(const std::string& source, const LoadOptions& options = {}) {
  return checked(compile("a.frag", "#version 450\n" + source, "glsl", options));
}

}  // namespace

TEST_CASE("GLSL: optimised code keeps its names, its for loop and its compound assignments") {
  CHECK(fromFragment(R"(
    layout(set = 1, binding = 2) uniform sampler2D scene;
    layout(push_constant) uniform Blur { vec2 direction; int taps; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    vec3 tap(int i) { vec2 offset = direction * float(i); return texture(scene, uv + offset).rgb; }
    void main() {
      vec3 sum = vec3(0);
      for (int i = 0; i < taps; i++) sum += tap(i);
      colour = vec4(sum, 1);
    })") == R"(#version 460

layout(push_constant, std430) uniform Blur {
    vec2 direction;
    int taps;
};

layout(set = 1, binding = 2) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < taps; i++) {
        vec2 offset = direction * float(i);
        sum += texture(scene, uv + offset).xyz;
    }
    colour = vec4(sum, 1.0);
}
)");
}

TEST_CASE("GLSL: parentheses follow the tree, and literals keep their bits") {
  std::string glsl = fromFragment(R"(in vec3 f; flat in ivec3 n; out vec4 a; out ivec4 b;
    void main() {
      a = vec4(f.x - (f.y - f.z), (f.x + f.y) * -(-f.z), f.x * 1e-30, f.y * (1.0 / 0.0));
      b = ivec4(n.x & n.y + n.z, (n.x << 1) | n.y, n.x / (n.y * n.z), n.x ^ int(0x80000000));
    })",
                                  unoptimised());
  CHECK(mentions(glsl,
                 "vec4(f.x - (f.y - f.z), (f.x + f.y) * -(-f.z), f.x * 1e-30, f.y * uintBitsToFloat(0x7f800000u))"));
  CHECK(mentions(glsl, "ivec4(n.x & (n.y + n.z), (n.x << 1) | n.y, n.x / (n.y * n.z), n.x ^ int(2147483648u))"));
}

TEST_CASE("GLSL: a constant table is indexed where it is, unless its copy is written") {
  std::string head = "flat in int i; out float v; void main() { float weights[3] = float[](0.25, 0.5, 0.125); ";
  CHECK(mentions(fromFragment(head + "v = weights[i]; }"), "const float weights[3] = float[3](0.25, 0.5, 0.125);"));
  CHECK(mentions(fromFragment(head + "weights[i] = 1.0; v = weights[2]; }"), "    float weights[3] = table;"));
}

TEST_CASE("GLSL: any name becomes a distinct identifier") {
  std::string names;
  std::string variables;
  std::string stores;
  int count = 0;
  for (const char* name : {"x", "x", "x_1", "float", "gl_Position", "gl", "gl", "a__b", "9", "texture", "dmat3x2", "_0",
                           "sheen_min", "main", "v; } void f() { //", "\xc3\xa9"}) {
    std::string id = "%v" + std::to_string(count++);
    names += "OpName " + id + " \"" + name + "\"\n";
    variables += id + " = OpVariable %ptr Private\n";
    stores += "OpStore " + id + " %zero\n";
  }
  std::string module = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginUpperLeft
    )" + names + R"(%void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %zero = OpConstant %float 0
    %ptr = OpTypePointer Private %float
    )" + variables + "%main = OpFunction %void None %fn\n%entry = OpLabel\n" +
                                stores + "OpReturn\nOpFunctionEnd");
  std::string glsl = checked(compile("a.spv", module, "glsl", unoptimised()));
  CHECK(countOf(glsl, "\nfloat ") == size_t(count));
  CHECK(mentions(glsl, "float v_void_f;"));
}

TEST_CASE("GLSL: a whole struct behind a buffer reference is copied by its members") {
  std::string module = assemble(R"(OpCapability Shader
    OpCapability PhysicalStorageBufferAddresses
    OpExtension "SPV_KHR_physical_storage_buffer"
    OpMemoryModel PhysicalStorageBuffer64 GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginUpperLeft
    OpMemberName %pair 1 "second"
    OpMemberDecorate %pair 0 Offset 0
    OpMemberDecorate %pair 1 Offset 4
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %uvec2 = OpTypeVector %uint 2
    %pair = OpTypeStruct %uint %uint
    %reference = OpTypePointer PhysicalStorageBuffer %pair
    %zero = OpConstant %uint 0
    %eight = OpConstant %uint 8
    %low = OpConstantComposite %uvec2 %eight %zero
    %high = OpConstantComposite %uvec2 %zero %eight
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %from = OpBitcast %reference %low
    %to = OpBitcast %reference %high
    %value = OpLoad %pair %from Aligned 4
    OpStore %to %value Aligned 4
    OpReturn
    OpFunctionEnd)");
  CHECK(mentions(checked(compile("a.spv", module, "glsl", unoptimised())), ".second = "));
}

TEST_CASE("GLSL: a block says its packing, and its offsets only where they are unusual") {
  std::string glsl = fromFragment(R"(#extension GL_EXT_scalar_block_layout : require
    layout(binding = 0, scalar) readonly buffer Tight { float a; vec3 b; } tight;
    layout(binding = 1, std140) uniform Gappy { float a; layout(offset = 64, row_major) mat2x3 b; } gappy;
    out vec3 v;
    void main() { v = tight.b + gappy.b[1]; })");
  CHECK(mentions(glsl, "scalar) readonly buffer Tight {\n    float a;\n    vec3 b;\n} tight;"));
  CHECK(mentions(glsl, "    layout(offset = 64, row_major) mat2x3 b;\n"));
}

TEST_CASE("GLSL: a layout that it cannot declare is read as words") {
  std::string glsl = checked(compile("a.frag.hlsl", R"(struct Both { row_major float2x2 a; column_major float2x2 b; };
    cbuffer C { Both both; };
    float main() : SV_Target { return both.a[0][1] + both.b[0][1]; })",
                                     "glsl"));
  CHECK(mentions(glsl, "uintBitsToFloat(rows[0].y) + uintBitsToFloat(rows[3].x)"));
}

}  // namespace sheen::test
