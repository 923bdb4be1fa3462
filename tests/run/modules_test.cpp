// Runs other people's modules, named in SHEEN_RUN_MODULES, on made-up data.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "bench/inputs.h"
#include "tests/interpret/interpret.h"
#include "tests/run/cases.h"
#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/msl_host.h"
#include "tests/run/undefined.h"
#include "tests/support/environment.h"
#include "tests/support/judges.h"
#include "tests/support/spirv_pass.h"

namespace sheen::test {
namespace {

using enum Target::Language;

bool agree(const std::vector<Words>& modules, const Workload& workload) {
  return modules.empty() ||
         compareOutputs(workload, execute(modules[0], workload), execute(modules[1], workload)).empty();
}

std::optional<Outputs> interpretedOr(const Outputs& otherwise, const Words& spirv, const Workload& workload) {
  try {
    return interpret(spirv, workload);
  } catch (const CannotRun&) {
    return otherwise;
  }
}

// Nothing says which inputs are sizes, indices or fractions, so several ranges are tried.
Reference chooseReference(const Words& spirv) {
  const WorkloadOptions kChoices[] = {{{0.05F, 1}, {1, 7}, {1, 1, 1}},
                                      {{0.6F, 1.6F}, {0, 1}, {1, 1, 1}},
                                      {{1, 8}, {1, 2}, {1, 1, 1}},
                                      {{0.05F, 1}, {0, 0}, {1, 1, 1}}};
  std::vector<Words> inBounds = withIndicesInBounds(spirv);
  std::optional<Reference> plain;
  for (const WorkloadOptions& options : kChoices) {
    Workload workload = makeWorkload(spirv, options);
    if (!interpretedOr({}, spirv, workload) || !agree(inBounds, workload)) continue;
    Reference reference(spirv, options);
    bool isBetter = isVaried(reference.workload, reference.outputs);
    if (plain && !isBetter) continue;
    plain = std::move(reference);
    if (isBetter) break;
  }
  if (!plain) throw CannotRun("an index out of bounds, a loop without end, or results that change from run to run");
  return *plain;
}

// As floats and as integers, the fillings differ in sign, in size and in their last bit.
void excuseUndefinedWords(Reference& reference, const Words& spirv) {
  for (uint32_t bits : {0x42F60001U, 0xBE800000U}) {
    Outputs other = execute(withUndefinedValues(spirv, bits), reference.workload);
    excuseDifferences(reference.workload, reference.outputs, other);
  }
  excuseDifferences(reference.workload, reference.outputs,
                    interpretedOr(reference.outputs, spirv, reference.workload).value());
}

// The CPU runs invocations one by one, with other library functions than the driver's. So a race, or a formula that
// magnifies rounding, gives other results, whoever translates it.
bool agreesWithPeer(const Variant& variant, const std::string& msl, const Workload& workload) {
  try {
    std::string theirs = peerMsl(peers::wordsOf(variant.input));
    std::vector<Outputs> results =
        executeMsl({{msl, &workload}, {msl.substr(0, msl.find("#include")) + theirs, &workload}});
    return compareOutputs(workload, results[1], results[0]).empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

Findings describe(const Case& run, const std::vector<Verdict>& verdicts) {
  const std::vector<Variant>& variants = run.variants;
  constexpr const char* kOutcomes[] = {
      "same", "refused", "rejected", "different", "beyond glslang", "only checked", "needs shader model 6"};
  Findings findings;
  for (size_t i = 0; i < variants.size(); ++i) {
    const Variant& variant = variants[i];
    Verdict::Kind kind = verdicts[i].kind;
    if (variant.language == Msl && kind == Verdict::Kind::Different &&
        agreesWithPeer(variant, verdicts[i].text, run.reference.workload)) {
      findings.push_back({"msl: different, as SPIRV-Cross's is"});
      continue;
    }
    bool isFailure = kind == Verdict::Kind::Rejected || kind == Verdict::Kind::Different;
    findings.push_back({fmt::format("{}{}: {}", Target{variant.language, variant.version}.name(),
                                    variant.usesDxc ? " through dxc" : "", kOutcomes[size_t(kind)]),
                        isFailure ? variant.describe() + ": " + verdicts[i].complaint : ""});
  }
  return findings;
}

Case caseOf(const std::filesystem::path& path) {
  trace(path.string());
  std::string bytes = readFile(path);
  if (!judgeSpirv(bytes).empty()) throw CannotRun("a module that spirv-val rejects");
  Words spirv = peers::wordsOf(bytes);
  Reference reference = chooseReference(spirv);
  excuseUndefinedWords(reference, spirv);
  std::vector<Variant> variants = variantsOf(path, bytes, {Spirv, Glsl, OpenGl, Essl, Msl});
  // sheen would keep the semantics of HLSL source, and the runner links by those that come from locations.
  std::string withoutSemantics =
      peers::bytesOf(runPass(spirv, spvtools::CreateStripNonSemanticInfoPass()).value_or(spirv));
  std::ranges::move(variantsOf(path, withoutSemantics, {Hlsl}), std::back_inserter(variants));
  return {reference, variants, describe,
          isVaried(reference.workload, reference.outputs) ? "run" : "run, though its results are blank or uniform"};
}

}  // namespace

TEST_CASE("run: the modules in SHEEN_RUN_MODULES give their originals' results" *
          doctest::skip(pathsInVariable("SHEEN_RUN_MODULES").empty())) {
  for (const std::filesystem::path& directory : pathsInVariable("SHEEN_RUN_MODULES")) {
    std::vector<std::filesystem::path> modules = inputs::modulesUnder(directory);
    Tally tally =
        report(directory, runCases(modules.size(), [&](size_t i) { return std::vector{caseOf(modules[i])}; }));
    CHECK(tally["spirv: same"] > 0);
  }
}

}  // namespace sheen::test
