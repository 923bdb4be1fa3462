#include <doctest/doctest.h>

#include "tests/compiler/compile.h"
#include "tests/ir/ir_text.h"
#include "tests/run/check_runs.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

std::string kernel(const std::string& body) {
  return R"(#version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { int values[]; };
    void main() {
      int n = values[gl_GlobalInvocationID.x] + int(gl_GlobalInvocationID.x), result = 1;
      )" +
         body + R"(
      values[gl_GlobalInvocationID.x] = result;
    })";
}

void checkUnrolls(const std::string& body) {
  CHECK_FALSE(mentions(compile("a.comp", kernel(body), "ir"), "Loop"));
  checkRuns("a.comp", kernel(body));
}

}  // namespace

TEST_CASE("run: unrolled loops that break, continue, swap and nest") {
  checkUnrolls(R"(int a = n, b = 3, last = -1;
    [[unroll]] for (int i = 0; i < 4; ++i) {
      if (i == n % 4) continue;
      [[unroll]] for (int j = 0; j <= i; ++j) {
        if (j + n == 9) break;
        int t = a; a = b + j; b = t;
      }
      last = i * a;
      if (a > 20) break;
    }
    [[unroll]] do { result = result * 3 + a; } while (false);
    result += last * 100 + b;)");
}

TEST_CASE("run: a small loop unrolls unasked where that frees an array from memory") {
  std::string body = R"(int terms[3];
    for (int i = 0; i < 3; ++i) terms[i] = n * i;
    for (int i = 2; i >= 0; --i) result = result * 5 + terms[i];)";
  checkUnrolls(body);
  CHECK_FALSE(mentions(compile("a.comp", kernel(body), "ir"), "ptr(Function"));
}

TEST_CASE("run: loops unrolled by a factor") {
  std::string source = kernel(R"(
    [[partial_count(4)]] for (int i = 0; i < 11; ++i) { if (i == n) continue; result = result * 3 + i; if (i + n == 20) break; }
    [[partial_count(3)]] for (int i = 0; i < n; ++i) result = result * 5 + i;
    int k = 0;
    [[partial_count(2)]] do { result ^= result >> 3; } while (++k < 6);
    result += k;)");
  GlslangResult module = runGlslang(source, {.environment = {2, 5}});
  REQUIRE(module.complaint == "");
  CHECK(countOf(compile("a.spv", module.spirv, "ir"), "IMul") == 2 + 4 + 3);  // the very first is folded
  checkModuleRuns("a.spv", module.spirv);
}

}  // namespace sheen::test
