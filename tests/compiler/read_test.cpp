#include <doctest/doctest.h>

#include <random>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/support/judges.h"

namespace sheen::test {
namespace {

// A fragment shader with an input %in, an output %out, and %c and %d that depend on the input.
std::string fragment(const std::string& body) {
  return assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %in %out
    OpExecutionMode %main OriginUpperLeft
    OpName %out "result"
    OpDecorate %in Flat
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %one = OpConstant %int 1
    %two = OpConstant %int 2
    %inPtr = OpTypePointer Input %int
    %outPtr = OpTypePointer Output %int
    %in = OpVariable %inPtr Input
    %out = OpVariable %outPtr Output
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %n = OpLoad %int %in
    %c = OpSLessThan %bool %n %one
    %d = OpIEqual %bool %n %two
    )" + body + "\nOpReturn\nOpFunctionEnd");
}

// Gives the unoptimised GLSL, having checked that and the SPIR-V at both levels.
std::string checkedGlsl(const std::string& module) {
  REQUIRE(judgeSpirv(module) == "");
  for (const LoadOptions& options : {unoptimised(), LoadOptions{}}) {
    CHECK(judgeSpirv(compile("a.spv", module, "spirv", options)) == "");
    CHECK(judgeGlsl(compile("a.spv", module, "glsl", options), spv::ExecutionModel::Fragment) == "");
  }
  return compile("a.spv", module, "glsl", unoptimised());
}

const std::string kLoopOfOneBlock = R"(OpBranch %loop
  %loop = OpLabel
  %i = OpPhi %int %one %entry %next %loop
  %next = OpIAdd %int %i %i
  %more = OpSLessThan %bool %next %n
  OpLoopMerge %done %loop None
  OpBranchConditional %more %loop %done
  %done = OpLabel
  OpStore %out %i)";

}  // namespace

TEST_CASE("reading: a loop of one block, which is its own continue target") {
  CHECK(mentions(checkedGlsl(fragment(kLoopOfOneBlock)), "while (true)"));
}

TEST_CASE("reading: a condition without a merge leaves its selection early") {
  std::string glsl = checkedGlsl(fragment(R"(OpSelectionMerge %join None
    OpBranchConditional %c %then %join
    %then = OpLabel
    OpBranchConditional %d %join %rest
    %rest = OpLabel
    OpBranch %join
    %join = OpLabel
    %value = OpPhi %int %n %entry %one %then %two %rest
    OpStore %out %value)"));
  CHECK(countOf(glsl, "if (") == 2);
}

TEST_CASE("reading: a merge block that is the next loop's header") {
  CHECK(mentions(checkedGlsl(fragment(R"(OpSelectionMerge %loop None
    OpBranchConditional %c %then %loop
    %then = OpLabel
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %int %one %entry %two %then %next %latch
    %more = OpSLessThan %bool %i %n
    OpLoopMerge %done %latch None
    OpBranchConditional %more %latch %done
    %latch = OpLabel
    %next = OpIAdd %int %i %one
    OpBranch %loop
    %done = OpLabel
    OpStore %out %i)")),
                 "for ("));
}

TEST_CASE("reading: a phi in a case that is fallen into") {
  std::string glsl = checkedGlsl(fragment(R"(OpSelectionMerge %done None
    OpSwitch %n %first 4 %second
    %first = OpLabel
    OpBranch %second
    %second = OpLabel
    %value = OpPhi %int %one %entry %two %first
    OpStore %out %value
    OpBranch %done
    %done = OpLabel)"));
  CHECK(glsl.find("= 1;") < glsl.find("switch"));
  CHECK(glsl.find("default:") < glsl.find("case 4:"));
}

TEST_CASE("reading: what is ill-typed or unstructured is refused") {
  CHECK(mentions(compile("a.spv", fragment("OpStore %out %c"), "spirv"), "a.spv: error: invalid Store"));
  CHECK(mentions(compile("a.spv", fragment("OpStore %out %missing"), "spirv"), "is used before it is defined"));
  CHECK(mentions(
      compile("a.spv", fragment("OpBranch %again\n%again = OpLabel\nOpBranch %again\n%end = OpLabel"), "spirv"),
      "belongs to no structured loop"));
  std::string assembly = disassemble(fragment(""));
  assembly.replace(assembly.find("Location"), std::string_view("Location").size(), "SpecId");
  CHECK(mentions(compile("a.spv", assemble(assembly), "glsl-330"), "only a scalar constant has a SpecId"));
  assembly = disassemble(fragment(""));
  assembly.insert(assembly.find("OpTypeVoid") + std::string_view("OpTypeVoid").size(),
                  "\n%image = OpTypeImage %void 2D 0 0 0 1 Unknown");
  CHECK(mentions(compile("a.spv", assemble(assembly), "hlsl"), "invalid TypeImage"));
  assembly = disassemble(fragment(""));
  assembly.insert(
      assembly.find("OpTypeVoid") + std::string_view("OpTypeVoid").size(),
      "\n%sampler = OpTypeSampler\n%address = OpTypePointer Input %sampler\n%odd = OpVariable %address Input");
  CHECK(mentions(compile("a.spv", assemble(assembly), "hlsl"), "an input or output holds only numbers"));
  assembly = disassemble(compile("a.comp", "#version 450\nbuffer B { int b; }; void main() { b = 1; }", "spirv"));
  std::string rebound = assembly;
  rebound.replace(rebound.find("Binding 0"), std::string_view("Binding 0").size(), "Binding 4294967295");
  CHECK(mentions(compile("a.spv", assemble(rebound), "msl"), "a set or binding is past the limit"));
  assembly.replace(assembly.find(" Block"), std::string_view(" Block").size(), " SpecId 0");
  CHECK(mentions(compile("a.spv", assemble(assembly), "glsl-430"), "only a scalar constant has a SpecId"));
}

TEST_CASE("reading: a module that is cut short anywhere is refused") {
  std::string module = fragment(kLoopOfOneBlock);
  for (size_t size = 4; size < module.size(); ++size) {
    CAPTURE(size);
    REQUIRE(compile("a.spv", module.substr(0, size), "spirv").starts_with("a.spv: error: "));
  }
}

TEST_CASE("reading: a damaged module gives output or a message, and no internal error") {
  std::string module = fragment(kLoopOfOneBlock);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = module;
    damaged[20 + random() % (module.size() - 20) / 4 * 4] = char(random() % 40);
    std::string result = compile("a.spv", damaged, round % 2 == 0 ? "glsl" : "spirv");
    refused += mentions(result, "error: ") ? 1 : 0;
    REQUIRE(!mentions(result, "internal error"));
  }
  CHECK(refused > 1000);
}

TEST_CASE("reading: big-endian SPIR-V gives the same result") {
  std::string module = fragment(kLoopOfOneBlock);
  std::string swapped = module;
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  CHECK(compile("a.spv", swapped, "spirv") == compile("a.spv", module, "spirv"));
}

TEST_CASE("reading: text needs -e where there are several entry points, and SPIR-V keeps them all") {
  std::string module = assemble(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %a "small"
    OpEntryPoint GLCompute %b "large"
    OpExecutionMode %a LocalSize 1 1 1
    OpExecutionMode %b LocalSize 64 1 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %a = OpFunction %void None %fn
    %1 = OpLabel
    OpReturn
    OpFunctionEnd
    %b = OpFunction %void None %fn
    %2 = OpLabel
    OpReturn
    OpFunctionEnd)");
  CHECK(countOf(disassemble(compile("a.spv", module, "spirv")), "OpEntryPoint") == 2);
  CHECK(mentions(compile("a.spv", module, "glsl"), "pick one with -e: 'small' (GLCompute), 'large' (GLCompute)"));
  CHECK(mentions(compile("a.spv", module, "glsl", {.source = {.entryPoint = "large"}}), "local_size_x = 64"));
  CHECK(mentions(compile("a.spv", module, "glsl", {.source = {.entryPoint = "other"}}), "must pick one"));
}

}  // namespace sheen::test
