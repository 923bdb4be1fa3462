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

// The CPU runs invocations one by one, with other library functions than the driver's, and stops at a division by zero.
// So a race, or a formula that magnifies rounding, gives other results, whoever translates it.
bool agreesWithPeer(const Variant& variant, const Verdict& verdict, const Workload& workload) {
  try {
    std::string heading = verdict.text.substr(0, verdict.text.find("#include"));
    Outputs theirs = executeMsl({{heading + peerMsl(peers::wordsOf(variant.input)), &workload}})[0];
    return verdict.kind == Verdict::Kind::Different &&
           compareOutputs(workload, theirs, executeMsl({{verdict.text, &workload}})[0]).empty();
  } catch (const std::runtime_error& error) {
    return verdict.complaint == error.what();
  }
}

// Where the untouched original gives other results than the reference, it races, is undefined, or magnifies what each
// driver rounds in its own way. spirv-opt counts because it stands between glslang's HLSL and the driver.
std::string findDissent(const Case& run, const Variant& variant) {
  const Workload& workload = run.reference.workload;
  Words original = peers::wordsOf(run.variants[0].input);
  auto differenceOn = [&](const Device& device, const Words& spirv) {
    Outputs outputs = executeOn(device, spirv, workload);
    // A driver that draws nothing here is no witness.
    bool isBlank = isVaried(workload, run.reference.outputs) && !isVaried(workload, outputs);
    return isBlank ? "" : compareOutputs(workload, run.reference.outputs, outputs);
  };
  for (size_t number = 1; number < Device::forThisThread().offered; ++number) {
    Device other(number);
    std::string difference = differenceOn(other, original);
    if (!difference.empty()) return fmt::format("on {}: {}", other.properties.deviceName, difference);
  }
  if (variant.language != Hlsl || variant.usesDxc) return "";
  std::string difference = differenceOn(Device::forThisThread(), peers::runSpirvOpt(original).value_or(original));
  return difference.empty() ? "" : "after spirv-opt: " + difference;
}

Findings describe(const Case& run, const std::vector<Verdict>& verdicts) {
  const std::vector<Variant>& variants = run.variants;
  constexpr const char* kOutcomes[] = {
      "same", "refused", "rejected", "different", "beyond glslang", "only checked", "needs shader model 6"};
  Findings findings;
  for (size_t i = 0; i < variants.size(); ++i) {
    const Variant& variant = variants[i];
    const Verdict& verdict = verdicts[i];
    std::string outcome = fmt::format("{}{}: {}", Target{variant.language, variant.version}.name(),
                                      variant.usesDxc ? " through dxc" : "", kOutcomes[size_t(verdict.kind)]);
    if (verdict.kind != Verdict::Kind::Rejected && verdict.kind != Verdict::Kind::Different) {
      findings.push_back({outcome});
      continue;
    }
    std::string failure = variant.describe() + ": " + verdict.complaint;
    if (variant.language == Msl && agreesWithPeer(variant, verdict, run.reference.workload)) {
      fmt::print("{}\n  as does SPIRV-Cross's MSL\n", failure);
      findings.push_back({outcome + ", as SPIRV-Cross's is"});
    } else if (std::string dissent = verdict.kind == Verdict::Kind::Different ? findDissent(run, variant) : "";
               !dissent.empty()) {
      fmt::print("{}\n  the original {}\n", failure, dissent);
      findings.push_back({outcome + ", as the original is elsewhere"});
    } else {
      findings.push_back({outcome, failure});
    }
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
