// Shader model 5. These check the forms; tests/run runs them, as the hlsl-5.1 variant of every shader.
#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

constexpr const char* kFragment =
    "layout(location = 0) in vec4 p; layout(location = 0) out vec4 colour;"
    "layout(push_constant) uniform Push { int n; };";
constexpr const char* kCompute =
    "layout(local_size_x = 8) in; shared vec4 cell; layout(binding = 0) buffer Data { int n; };";

std::string translate(const std::string& name, const std::string& source, std::string_view target = "hlsl-5.0") {
  return compile(name, "#version 460\n" + source, target);
}

std::string judged(const std::string& name, const std::string& source, std::string_view target = "hlsl-5.0") {
  std::string hlsl = translate(name, source, target);
  CAPTURE(hlsl);
  CHECK(judgeHlsl(hlsl, stageFromFileName(name).value()) == "");
  return hlsl;
}

std::string fromFragment(const std::string& source) { return judged("a.frag", kFragment + source); }

}  // namespace

TEST_CASE("HLSL 5: registers have no spaces in 5.0, and writable ones follow the render targets") {
  std::string source = kFragment + std::string(R"(
    layout(set = 1, binding = 2) uniform sampler2D map;
    layout(binding = 0) buffer Log { int count; };
    void main() { colour = texture(map, p.xy); count = n; })");
  checkMentions(judged("a.frag", source),
                {"// fxc -T ps_5_0\n", "Push : register(b13)", "map : register(t2)", "Log : register(u1)"});
  checkMentions(judged("a.frag", source, "hlsl-5.1"), {"// fxc -T ps_5_1\n", "map : register(t2, space1)"});
}

TEST_CASE("HLSL 5: there is no switch") {
  std::string hlsl = fromFragment(R"(void main() {
    colour = p;
    for (int i = 0; i < n; i++) {
      switch (i) { case 1: colour *= 2; case 2: colour += p; break; case 4: continue; case 5: discard; default: colour -= 1; }
      colour = sin(colour);
    }})");
  CHECK(!mentions(hlsl, "switch"));
  checkMentions(hlsl, {"} while (false);", "discard;"});
}

TEST_CASE("HLSL 5: nothing is stored through a variable index but an element of a plain array") {
  std::string hlsl = fromFragment(R"(
    struct Row { float cells[8]; };
    void main() { mat2 m = mat2(p); m[n][n >> 1] = 5; Row rows[2]; rows[n].cells[n] = p.x; colour = vec4(m[0], m[1]) + rows[n >> 1].cells[n + 1]; })");
  checkMentions(hlsl, {"copy[n] = ", " ? 5.0f : "});
  CHECK(!mentions(hlsl, "cells[n] ="));
  CHECK(!mentions(hlsl, "m[n]"));
  checkMentions(
      judged("a.comp",
             kCompute + std::string("void main() { cell[gl_LocalInvocationIndex] = 1; barrier(); n = int(cell.x); }")),
      {"== 3u) cell.w = 1.0f;"});
}

TEST_CASE("HLSL 5: a loop with a derivative stays rolled unless FXC can count it") {
  std::string head = "layout(binding = 0) uniform sampler2D map; void main() { colour = p; ";
  checkMentions(fromFragment(head + "while (colour.x < 1) colour += texture(map, colour.xy); }"), {"[loop] while"});
  CHECK(!mentions(fromFragment(head + "for (int i = 0; i < 99; i++) colour += texture(map, colour.xy); }"), "[loop]"));
}

TEST_CASE("HLSL 5: NaN is found by its bits, and effect words are renamed in any case") {
  std::string hlsl = fromFragment("layout(location = 1) in float PASS; void main() { colour = vec4(isnan(PASS)); }");
  checkMentions(hlsl, {"2147483647u) > 2139095040u", "PASS_0"});
}

TEST_CASE("HLSL 5: a barrier must be in flow that FXC sees to be uniform") {
  std::string head = kCompute + std::string("layout(binding = 1) uniform U { int k; }; void main() { cell = vec4(n);");
  std::string tail = "barrier(); n = int(cell.x); }";
  for (const char* uniform : {"if (k > gl_WorkGroupID.x) return;", "for (int i = 0; i < k; i++)", "if (n > 0) n = 1;"})
    checkMentions(judged("a.comp", (head + uniform).append(tail)), {"WithGroupSync"});
  for (const char* varying : {"if (n > 0) return;", "for (int i = 0; i < gl_LocalInvocationIndex; i++)"})
    checkMentions(translate("a.comp", (head + varying).append(tail)),
                  {"a barrier in control flow that depends on the thread", "use hlsl-6.0"});
}

TEST_CASE("HLSL 5: a refusal names the lowest version that will do") {
  struct Row {
    std::string source;
    std::string_view refusal;
  };
  const Row rows[] = {
      {"layout(binding = 0) uniform sampler2D maps[2]; void main() { colour = texture(maps[n], p.xy); }",
       "indexing an array of resources at run time cannot be written in hlsl-5.0; use hlsl-5.1"},
      {"layout(binding = 0) uniform U { vec4 v; } blocks[2]; void main() { colour = blocks[1].v; }",
       "an array of uniform blocks"},
      {"layout(binding = 0, rgba8) uniform image2D image; void main() { colour = imageLoad(image, ivec2(n)); }",
       "reading a storage image"},
      {"\n#extension GL_KHR_shader_subgroup_arithmetic : require\nvoid main() { colour = subgroupAdd(p); }",
       "a subgroup operation cannot be written in hlsl-5.0; use hlsl-6.0"},
      {"\n#extension GL_ARB_gpu_shader_int64 : require\nvoid main() { colour = vec4(int64_t(n) * n); }",
       "a 64-bit integer"},
      {"layout(binding = 0) uniform sampler2D maps[17]; void main() { colour = texture(maps[1], p.xy); }",
       "the 16 slots of the class 's'"},
  };
  for (const auto& [source, refusal] : rows) checkMentions(translate("a.frag", kFragment + source), {refusal});
}

}  // namespace sheen::test
