// A judge that accepted everything would make every other test pass.
#include <doctest/doctest.h>

#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

namespace sheen::test {

using enum spv::ExecutionModel;

TEST_CASE("support: a process gets its arguments as they are, its input and its directory") {
  ScratchDirectory scratch;
  scratch.write("a $b", "from the file, ");
  ProcessResult result = runProcess({"cat", "a $b", "-", "missing"}, {"from the input", scratch.path()});
  CHECK(result.exitCode == 1);
  CHECK(result.output == "from the file, from the input");
  CHECK(result.errors.find("missing") != std::string::npos);
  CHECK_THROWS(runProcess({"sheen-no-such-program"}));
}

TEST_CASE("support: the SPIR-V judge rejects a module that has lost its last instruction") {
  std::string spirv = runGlslang("#version 450\nvoid main() {}", {.stage = GLCompute}).spirv;
  CHECK(judgeSpirv(spirv) == "");
  CHECK(judgeSpirv(spirv.substr(0, spirv.size() - 4)) != "");
}

TEST_CASE("support: the GLSL judge rejects a missing conversion and a missing location") {
  CHECK(judgeGlsl("#version 450\nlayout(location = 0) out int c; void main() { c = 1; }", Fragment) == "");
  CHECK(judgeGlsl("#version 450\nlayout(location = 0) out int c; void main() { c = 1u; }", Fragment) != "");
  CHECK(judgeGlsl("#version 450\nout int c; void main() { c = 1; }", Fragment) != "");
}

TEST_CASE("support: the HLSL judge rejects an unknown name and a missing profile") {
  CHECK(judgeHlsl("// dxc -T ps_6_0\nfloat4 main() : SV_Target { return 1; }", Fragment) == "");
  CHECK(judgeHlsl("// dxc -T ps_6_0\nfloat4 main() : SV_Target { return one; }", Fragment) != "");
  CHECK(judgeHlsl("float4 main() : SV_Target { return 1; }", Fragment) != "");
}

}  // namespace sheen::test
