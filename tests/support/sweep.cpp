#include "tests/support/sweep.h"

#include "ir/error.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "tests/support/dxc.h"
#include "tests/support/judges.h"
#include "tests/support/random_passes.h"

namespace sheen::test {
namespace {

using Language = Target::Language;

Finding checkIrText(const Module& m) {
  std::string text = printModule(m);
  try {
    if (printModule(parseModule(text)) == text) return {"parses back"};
    return {"changes", "the IR's text changes when it is parsed and printed"};
  } catch (const CompileError& error) {
    return {"does not parse", error.what()};
  }
}

// Where versions differ much: the oldest, and the one that takes nearly all that the API can.
std::vector<Target> targetsFor(Language language) {
  if (language == Language::OpenGl) return {{language, 33}, {language, 46}};
  if (language == Language::Essl) return {{language, 30}, {language, 31}};
  if (language == Language::Hlsl) return {{language, 50}, {language}};
  return {{language}};
}

Finding checkTarget(const SweepInput& input, const Shader& shader, const Shader& twin, Target target) {
  Language language = target.language;
  Result<std::string> output = emit(shader, target);
  if (!output.value) {
    bool isFailure = language == Language::Spirv || (target.version == 0 && input.mustReach(language));
    return isFailure ? Finding{"wrongly refused", output.diagnostics.back().text()} : Finding{"refused"};
  }
  if (emit(twin, target).value != output.value) return {"unrepeatable", "a second run gives other bytes"};
  if (language == Language::Hlsl && !hasDxc() && isBeyondGlslang(*output.value)) return {"not judged, for want of dxc"};
  std::string complaint = judge(language, *output.value, input.stage);
  if (complaint.empty()) return {"accepted"};
  if (language == Language::Spirv && !input.isValid) return {"rejected, as the input is"};
  return {"rejected", complaint};
}

Finding checkRandomPasses(const SweepInput& input) {
  std::vector<Pass> passes = randomPasses(seedFor(input.bytes));
  Result<Shader> shader = load(input.name, input.bytes, {input.source, true, verifyAfterPass, {.passes = passes}});
  Result<std::string> output = shader.value ? emit(*shader.value, {}) : Result<std::string>{{}, shader.diagnostics};
  std::string complaint = !output.value   ? output.diagnostics.back().text()
                          : input.isValid ? judgeSpirv(*output.value)
                                          : "";
  if (complaint.empty()) return {"spirv after random passes: accepted"};
  return {"spirv after random passes: rejected", fmt::format("{} {}: {}", input.name, flagFor(passes), complaint)};
}

}  // namespace

Findings sweep(const SweepInput& input) {
  Findings findings;
  for (bool optimise : {false, true}) {
    auto record = [&](const std::string& step, const Finding& finding) {
      std::string label = fmt::format("{} {}: ", step, optimise ? "-O" : "-O0");
      findings.push_back(
          {label + finding.outcome, finding.failure.empty() ? "" : input.name + ", " + label + finding.failure});
    };
    Result<Shader> shader = load(input.name, input.bytes, {input.source, optimise, verifyAfterPass});
    if (!shader.value) {
      record("load", {"refused", shader.diagnostics.back().text()});
      continue;
    }
    Shader twin = load(input.name, input.bytes, {input.source, optimise}).value.value();
    record("ir", checkIrText(shader.value->module));
    for (Language language : input.languages) {
      for (Target target : targetsFor(language)) record(target.name(), checkTarget(input, *shader.value, twin, target));
    }
  }
  findings.push_back(checkRandomPasses(input));
  return findings;
}

}  // namespace sheen::test
