#include "tests/run/variants.h"

#include <fmt/core.h>

#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/hlsl_host.h"
#include "tests/run/msl_host.h"
#include "tests/support/dxc.h"
#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/msl_judge.h"
#include "tests/support/random_passes.h"

namespace sheen::test {
namespace {

using Language = Target::Language;

Result<std::string> compile(const Variant& variant) {
  LoadOptions options{
      .source = {.separatesRegisterClasses = false}, .optimise = variant.optimise, .afterPass = verifyAfterPass};
  if (variant.passOrder != 0) options.optimiser.passes = randomPasses(variant.passOrder);
  Result<Shader> shader = load(variant.name, variant.input, options);
  if (!shader.value) return {std::nullopt, shader.diagnostics};
  return emit(std::move(*shader.value), {variant.language});
}

Verdict verdictOn(const Outputs& outputs, const Reference& reference, const std::string& text) {
  std::string difference = compareOutputs(reference.workload, reference.outputs, outputs);
  return {difference.empty() ? Verdict::Kind::Same : Verdict::Kind::Different, difference, text};
}

Verdict runMsl(const std::string& msl, const Reference& reference) {
  if (canExecuteMsl(msl, reference.workload)) return verdictOn(executeMsl(msl, reference.workload), reference, msl);
  std::string complaint = judgeMsl(msl);
  return {complaint.empty() ? Verdict::Kind::OnlyChecked : Verdict::Kind::Rejected, complaint, msl};
}

}  // namespace

Reference::Reference(const Words& original, const WorkloadOptions& options)
    : workload(makeWorkload(original, options)), outputs(execute(original, workload)) {}

std::string Variant::describe() const {
  return fmt::format("{} -t {} {}{}", name, Target{language}.name(),
                     passOrder != 0 ? flagFor(randomPasses(passOrder))
                     : optimise     ? "-O"
                                    : "-O0",
                     usesDxc ? " through dxc" : "");
}

std::vector<Variant> variantsOf(const std::string& name, const std::string& input,
                                const std::vector<Language>& languages) {
  std::vector<Variant> variants;
  for (Language language : languages) {
    if (language <= Language::Glsl) {
      variants.push_back(
          {.name = name, .input = input, .language = language, .passOrder = seedFor(input) + uint32_t(language)});
    }
    for (bool optimise : {false, true}) {
      variants.push_back({name, input, language, optimise});
      if (language == Language::Hlsl && hasDxc()) variants.push_back({name, input, language, optimise, true});
    }
  }
  return variants;
}

Verdict runVariant(const Variant& variant, const Reference& reference) {
  Result<std::string> output = compile(variant);
  if (!output.value) return {Verdict::Kind::Refused, output.diagnostics.back().text()};
  std::string text = variant.language == Language::Spirv ? "" : *output.value;
  if (variant.language == Language::Msl) return runMsl(text, reference);
  if (variant.language == Language::Hlsl && !variant.usesDxc && isBeyondGlslang(text))
    return {Verdict::Kind::NeedsDxc, "it is beyond glslang", text};

  Workload workload = reference.workload;
  spv::ExecutionModel stage = workload.isCompute() ? spv::ExecutionModel::GLCompute : spv::ExecutionModel::Fragment;
  GlslangResult module{*output.value};
  if (variant.language == Language::Glsl) module = runGlslang(text, {.stage = stage});
  if (variant.language == Language::Hlsl) module = hostHlsl(text, stage, variant.usesDxc, workload);
  if (module.complaint.empty()) module.complaint = judgeSpirv(module.spirv);
  if (!module.complaint.empty()) return {Verdict::Kind::Rejected, module.complaint, text};

  return verdictOn(execute(peers::wordsOf(module.spirv), workload), reference, text);
}

}  // namespace sheen::test
