// The generated programs hold the interpreter to the driver. These show that it notices what a driver may forgive.
#include "tests/interpret/interpret.h"

#include <doctest/doctest.h>

#include "tests/run/variants.h"
#include "tests/support/glslang.h"

namespace sheen::test {
namespace {

Words moduleWith(const std::string& statements) {
  return peers::wordsOf(runGlslang(R"(#version 450
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer Data { int given; int results[8]; };
    void main() { int own = int(gl_GlobalInvocationID.x), sum = 0; )" +
                                       statements + " results[own] = sum; }",
                                   {})
                            .spirv);
}

}  // namespace

TEST_CASE("interpreter: it gives the driver's results, and others for a mistake or for undefined behaviour") {
  const std::string loop = "for (int i = 0; i < given; ++i) sum += own * i;";
  Reference reference(moduleWith(loop), {});
  auto resultsOf = [&](const std::string& statements) { return interpret(moduleWith(statements), reference.workload); };
  CHECK(resultsOf(loop) == reference.outputs);
  for (const char* mistake : {"sum += own * given;", "int unset; sum += unset;", "sum += 0 << (given + 32);",
                              "int pair[2] = {0, 0}; sum += pair[given + 1];", "while (given > 0) {}"}) {
    INFO(std::string(mistake));
    CHECK(resultsOf(loop + mistake) != reference.outputs);
  }
  CHECK_THROWS_AS(resultsOf("barrier();"), CannotRun);
}

}  // namespace sheen::test
