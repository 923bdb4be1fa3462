#include <doctest/doctest.h>

#include <sstream>

#include "bench/inputs.h"
#include "ir/debug.h"
#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/random_passes.h"

namespace sheen::test {
namespace {

const std::string kSource = R"(#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) in vec2 uv;
layout(location = 0) out float colour;
float wave(float phase) { return sin(phase); }
float ripple(float radius) {
  float pair[2] = float[](radius, 1.0);
  pair[1] = wave(pair[0]);
  return pair[1];
}
void main() {
  float sum = 0.0;
  [[unroll]] for (int i = 0; i < 3; ++i) {
    float taps[4];
    taps[int(uv.y)] = ripple(uv.x + sum);
    if (uv.x > 0.5) sum += taps[int(uv.x)];
  }
  colour = cos(sum);
})";

std::string withDebugInfo(const std::string& source, const std::filesystem::path& path = "a.frag") {
  return runGlslang(
             source,
             {.stage = stageFromFileName(path).value(), .includeDirectory = path.parent_path(), .hasDebugInfo = true})
      .spirv;
}

// The last line with `mark` that comes before the first with `op`.
std::string markBefore(const std::string& text, std::string_view op, std::string_view mark) {
  size_t start = text.rfind(mark, text.find(op));
  return start == std::string::npos ? "" : text.substr(start, text.find('\n', start) - start);
}

// As the next compiler would count it.
size_t lineOf(const std::string& text, std::string_view part) {
  size_t directive = text.rfind("#line ", text.find(part));
  return std::stoul(text.substr(directive + 6)) + countOf(text.substr(directive, text.find(part) - directive), "\n") -
         1;
}

std::string stripped(const Shader& shader) { return emit(shader, {}, {.strips = true}).value.value(); }

// Whether the code is the same as where the debug information goes before any pass runs.
bool hasTheSameCode(const std::string& module, const OptimiseOptions& optimiser) {
  Shader plain = load("a.spv", module, unoptimised()).value.value();
  dropDebugInfo(plain.module);
  optimise(plain.module, optimiser);
  plain.optimiser = optimiser;
  std::string described = compile("a.spv", module, "spirv", {.optimiser = optimiser});
  CHECK(judgeSpirv(described) == "");
  auto code = [](const std::string& bytes) {
    return compile("a.spv", stripped(load("a.spv", bytes, unoptimised()).value.value()), "ir", unoptimised());
  };
  return code(described) == code(stripped(plain));
}

}  // namespace

TEST_CASE("debug: with -g, lines survive inlining and unrolling, as OpLine and as #line") {
  LoadOptions lines{.source = {.keepsLines = true}};
  std::string spirv = compile("a.frag", kSource, "spirv", lines);
  CHECK(judgeSpirv(spirv) == "");
  CHECK(markBefore(disassemble(spirv), " Sin ", "OpLine").ends_with(" 5 0"));
  CHECK(markBefore(disassemble(spirv), " Cos ", "OpLine").ends_with(" 18 0"));
  CHECK(mentions(disassemble(spirv), "return sin(phase);"));
  CHECK_FALSE(mentions(disassemble(compile("a.frag", kSource, "spirv")), "OpLine"));

  for (std::string target : {"glsl", "hlsl", "msl"}) {
    std::string text = compile("odd \"name\\a.frag", kSource, target, lines);
    CHECK(mentions(text, " \"odd _name/a.frag\"\n"));
    CHECK(lineOf(text, "sin(") == 5);
    CHECK(lineOf(text, "cos(") == 18);
    CHECK(judge(Target::parse(target)->language, text, spv::ExecutionModel::Fragment) == "");
  }
}

TEST_CASE("debug: scopes, inlined-at chains and variables stay useful") {
  std::string spirv = compile("a.spv", withDebugInfo(kSource), "spirv");
  CHECK(judgeSpirv(spirv) == "");
  std::string text = disassemble(spirv);
  CHECK(mentions(markBefore(text, " Sin ", "DebugLine"), "%uint_5 %uint_5"));
  std::string inMain = text.substr(text.rfind('%', text.rfind(" = ", text.find("DebugInlinedAt %uint_15"))));
  CHECK(markBefore(text, "OpFunction ", "DebugInlinedAt %uint_8 ").ends_with(inMain.substr(0, inMain.find(' '))));
  CHECK(countOf(text, "DebugDeclare") == 1);  // `taps`, once for three passes
  CHECK(mentions(markBefore(text, " Cos ", "DebugValue"), "%sum"));
  CHECK(mentions(text.substr(text.find(" Sin ")), "DebugValue"));

  std::istringstream lines(text.substr(text.find("OpLabel")));
  bool needsScope = false;
  for (std::string line; std::getline(lines, line);) {
    bool standsFirst = mentions(line, "OpLabel") || mentions(line, "OpPhi") || mentions(line, "OpVariable");
    if (needsScope && !standsFirst) CHECK(mentions(line, "DebugScope"));
    needsScope = standsFirst;
  }
}

TEST_CASE("debug: the code is the same with and without it, whatever the passes") {
  std::vector<std::string> modules = {withDebugInfo(kSource)};
  for (const std::filesystem::path& path : inputs::showcaseShaders()) {
    std::string module = path.extension() == ".hlsl" ? "" : withDebugInfo(readFile(path), path);
    if (judgeSpirv(module).empty()) modules.push_back(module);  // old glslang's is not always valid
  }
  REQUIRE(modules.size() >= 5);
  for (const std::string& module : modules) {
    CHECK(hasTheSameCode(module, {}));
    for (uint32_t seed = 1; seed <= 4; ++seed) CHECK(hasTheSameCode(module, {.passes = randomPasses(seed)}));
  }
}

TEST_CASE("debug: --strip leaves no name, line or debug information") {
  std::string text =
      disassemble(stripped(load("a.spv", withDebugInfo(kSource), {.source = {.keepsLines = true}}).value.value()));
  for (std::string_view part : {"OpName", "OpLine", "OpString", "Debug"}) CHECK_FALSE(mentions(text, part));
  CHECK(mentions(text, "\"main\""));
}

}  // namespace sheen::test
