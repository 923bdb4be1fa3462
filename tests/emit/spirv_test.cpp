#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

std::string validAssembly(const std::string& name, const std::string& source, const std::string& target,
                          const LoadOptions& options = {}) {
  std::string module = compile(name, source, target, options);
  CHECK(judgeSpirv(module) == "");
  return disassemble(module);
}

}  // namespace

TEST_CASE("SPIR-V: every version gets its own forms of buffers, copies, selects and interfaces") {
  std::string source = R"(#version 450
    layout(local_size_x_id = 3) in;
    struct Pair { vec2 a; float b[2]; };
    layout(binding = 0) uniform Settings { Pair pair; bool flip; };
    layout(binding = 1) buffer Results { Pair results[]; };
    void main() {
      Pair p = pair;
      Pair q = results[1];
      results[gl_LocalInvocationIndex] = flip ? p : q;
    })";
  for (uint32_t input : {0, 4, 6}) {
    for (char minor = '0'; minor <= '6'; ++minor) {
      CAPTURE(input);
      CAPTURE(minor);
      LoadOptions options{.source = {.environment = {input / 2, input}}};
      std::string text = validAssembly("a.comp", source, std::string("spirv-1.") + minor, options);
      CHECK(mentions(text, std::string("; Version: 1.") + minor));
      CHECK(mentions(text, "SpecId 3"));
      if (input < 3) CHECK(mentions(text, "BufferBlock") == (minor < '3'));
      CHECK(mentions(text, "LocalSizeId") == (minor == '6'));
    }
  }
}

TEST_CASE("SPIR-V: what an older version lacks comes from an extension, or is refused") {
  std::string drawId = "#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }";
  CHECK(mentions(validAssembly("a.vert", drawId, "spirv-1.0"), "SPV_KHR_shader_draw_parameters"));
  std::string elect =
      "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nout float v;\nvoid main() { v = "
      "float(subgroupElect()); }";
  CHECK(mentions(compile("a.frag", elect, "spirv-1.2"), "GroupNonUniform needs SPIR-V 1.3"));
}

TEST_CASE("SPIR-V: names, precision and NoContraction survive -O") {
  std::string text = validAssembly("a.frag", R"(#version 310 es
    #extension GL_EXT_gpu_shader5 : require
    precision highp float;
    layout(location = 0) in mediump float x;
    layout(location = 0) out float v;
    void main() { mediump float twice = x + x; precise float exact = twice * x + v; v = exact; })",
                                   "spirv");
  CHECK(mentions(text, "OpDecorate %twice RelaxedPrecision"));
  CHECK(mentions(text, "OpDecorate %exact NoContraction"));
  CHECK(!mentions(text, "Function %float"));
}

}  // namespace sheen::test
