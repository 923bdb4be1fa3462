// Runs other people's modules, named in SHEEN_RUN_MODULES, on made-up data.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "bench/inputs.h"
#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/variants.h"
#include "tests/support/environment.h"
#include "tests/support/judges.h"
#include "tests/support/parallel.h"
#include "tests/support/tally.h"

namespace sheen::test {
namespace {

using enum Target::Language;

// Nothing says which uniforms are sizes and which are fractions, so several ranges are tried.
Reference variedReference(const Words& spirv) {
  for (std::array<float, 2> floats : {std::array{0.05F, 1.0F}, {0.6F, 1.6F}, {1.0F, 8.0F}}) {
    Reference reference(spirv, {.floats = floats, .workgroups = {1, 1, 1}});
    if (!isVaried(reference.workload, reference.outputs)) continue;
    if (execute(spirv, reference.workload) != reference.outputs) throw CannotRun("results that change from run to run");
    return reference;
  }
  throw CannotRun("blank or uniform results");
}

Findings runModule(const std::filesystem::path& path) {
  std::string bytes = readFile(path);
  Findings findings;
  try {
    if (!judgeSpirv(bytes).empty()) throw CannotRun("a module that spirv-val rejects");
    Reference reference = variedReference(peers::wordsOf(bytes));
    for (const Variant& variant : variantsOf(path, bytes, {Spirv, Glsl, Hlsl})) {
      Verdict verdict = runVariant(variant, reference);
      constexpr const char* kOutcomes[] = {
          "same", "refused", "rejected", "different", "beyond glslang", "only checked", "needs shader model 6"};
      bool isFailure = verdict.kind == Verdict::Kind::Rejected || verdict.kind == Verdict::Kind::Different;
      findings.push_back({fmt::format("{}{}: {}", Target{variant.language, variant.version}.name(),
                                      variant.usesDxc ? " through dxc" : "", kOutcomes[size_t(verdict.kind)]),
                          isFailure ? variant.describe() + ": " + verdict.complaint : ""});
    }
  } catch (const CannotRun& reason) {
    findings.push_back({std::string("not run: ") + reason.what()});
  }
  return findings;
}

}  // namespace

TEST_CASE("run: the modules in SHEEN_RUN_MODULES give their originals' results" *
          doctest::skip(pathsInVariable("SHEEN_RUN_MODULES").empty())) {
  for (const std::filesystem::path& directory : pathsInVariable("SHEEN_RUN_MODULES")) {
    Tally tally = report(directory, mapInParallel(inputs::modulesUnder(directory), runModule));
    CHECK(tally["spirv: same"] > 0);
  }
}

}  // namespace sheen::test
