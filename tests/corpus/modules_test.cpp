// Other people's modules, in the directories that SHEEN_MODULES names.
#include <doctest/doctest.h>

#include "bench/inputs.h"
#include "bench/peers.h"
#include "ir/entry_point.h"
#include "tests/support/environment.h"
#include "tests/support/judges.h"
#include "tests/support/parallel.h"
#include "tests/support/sweep.h"

namespace sheen::test {
namespace {

using enum spv::ExecutionModel;

Findings sweepModule(const std::filesystem::path& path) {
  std::string bytes = readFile(path);
  Result<Shader> shader = load(path, bytes, {.optimise = false});
  if (!shader.value) return {{"not read", shader.diagnostics.back().text()}};
  const Module& m = shader.value->module;
  spv::ExecutionModel stage = stageOf(m, m.entryPoints[0]);
  if (stage != Vertex && stage != Fragment && stage != GLCompute) return {{"left out: another stage"}};
  return sweep(
      {.name = path,
       .bytes = bytes,
       .stage = stage,
       .mustReach = [&](Target::Language language) { return peers::peerCompiles(peers::wordsOf(bytes), language); },
       .isValid = judgeSpirv(bytes).empty()});
}

}  // namespace

TEST_CASE("modules: those in SHEEN_MODULES reach every target that SPIRV-Cross reaches" *
          doctest::skip(pathsInVariable("SHEEN_MODULES").empty())) {
  for (const std::filesystem::path& directory : pathsInVariable("SHEEN_MODULES")) {
    Tally tally = report(directory, mapInParallel(inputs::modulesUnder(directory), sweepModule));
    CHECK(tally["ir -O: parses back"] > 0);
  }
}

}  // namespace sheen::test
