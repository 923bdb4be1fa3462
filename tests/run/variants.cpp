#include "tests/run/variants.h"

#include <fmt/core.h>

#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/types.h"
#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/hlsl_host.h"
#include "tests/run/msl_host.h"
#include "tests/run/opengl_host.h"
#include "tests/support/dxc.h"
#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/msl_judge.h"
#include "tests/support/random_passes.h"

namespace sheen::test {
namespace {

using Language = Target::Language;

Result<Shader> loadInput(const Variant& variant) {
  LoadOptions options{
      .source = {.separatesRegisterClasses = false}, .optimise = variant.optimise, .afterPass = verifyAfterPass};
  if (variant.passOrder != 0) options.optimiser.passes = randomPasses(variant.passOrder);
  return load(variant.name, variant.input, options);
}

Result<std::string> compile(const Variant& variant) {
  Result<Shader> shader = loadInput(variant);
  if (!shader.value) return {std::nullopt, shader.diagnostics};
  return emit(std::move(*shader.value), {variant.language, variant.version});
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

// The runner's vertex shader writes only plain vectors, and OpenGL wants both sides declared alike.
bool hasUnmatchedInput(const Module& m) {
  return std::ranges::any_of(m.globals, [&](Id global) {
    if (!isStageVariable(m, global) || storageAt(m, global) != spv::StorageClass::Input || builtInOf(m, global))
      return false;
    Id type = storedType(m, global);
    bool isQualified =
        hasDecoration(m, global, spv::Decoration::Flat) || hasDecoration(m, global, spv::Decoration::NoPerspective);
    return isArray(m, type) || isMatrix(m, type) || (isFloat(m, type) && isQualified);
  });
}

// In the lowest version that takes the shader, which is the one that lowers most.
Verdict runInOpenGl(const Variant& variant, const Reference& reference) {
  const Workload& workload = reference.workload;
  std::vector<Shader> stages{loadInput(variant).value.value()};
  if (!workload.isCompute()) stages.push_back(load("quad.spv", peers::bytesOf(workload.vertexShader)).value.value());
  std::vector<GlShader> shaders;
  std::string refusal;
  for (uint32_t version : variant.language == Language::Essl ? std::array{30, 31, 32} : std::array{33, 43, 46}) {
    shaders.clear();
    for (const Shader& stage : stages) {
      EmitReport report;
      Result<std::string> glsl = emit(stage, {variant.language, version}, {.depthRange = DepthRange::ToGl}, &report);
      if (glsl.value) shaders.push_back({{stageOf(stage.module, stage.module.entryPoints[0]), *glsl.value}, report});
      if (!glsl.value) refusal = glsl.diagnostics.back().text();
    }
    if (shaders.size() == stages.size()) break;
  }
  if (shaders.size() != stages.size()) return {Verdict::Kind::Refused, refusal};
  const std::string& text = shaders[0].code.source;
  try {
    if (!workload.options.specialisation.empty()) throw CannotRun("specialisation");
    if (hasUnmatchedInput(stages[0].module)) throw CannotRun("this input");
    Outputs outputs = executeInOpenGl(shaders, workload);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (workload.resources[i].use == Resource::Use::Depth) outputs[i] = reference.outputs[i];
    }
    return verdictOn(outputs, reference, text);
  } catch (const CannotRun&) {
    std::string complaint = GlProgram({shaders[0].code}).complaint;
    return {complaint.empty() ? Verdict::Kind::OnlyChecked : Verdict::Kind::Rejected, complaint, text};
  } catch (const std::runtime_error& error) {
    return {Verdict::Kind::Rejected, error.what(), text};
  }
}

}  // namespace

Reference::Reference(const Words& original, const WorkloadOptions& options)
    : workload(makeWorkload(original, options)), outputs(execute(original, workload)) {}

std::string Variant::describe() const {
  return fmt::format("{} -t {} {}{}", name,
                     language == Language::OpenGl ? "glsl-330 or later" : Target{language, version}.name(),
                     passOrder != 0 ? flagFor(randomPasses(passOrder))
                     : optimise     ? "-O"
                                    : "-O0",
                     usesDxc ? " through dxc" : "");
}

std::vector<Variant> variantsOf(const std::string& name, const std::string& input,
                                const std::vector<Language>& languages) {
  std::vector<Variant> variants;
  for (Language language : languages) {
    if (language == Language::Hlsl)
      variants.push_back({.name = name, .input = input, .language = language, .usesDxc = hasDxc(), .version = 51});
    if (language <= Language::Glsl) {
      variants.push_back(
          {.name = name, .input = input, .language = language, .passOrder = seedFor(input) + uint32_t(language)});
    }
    for (bool optimise : {false, true}) {
      if (language == (optimise ? Language::OpenGl : Language::Essl)) continue;
      variants.push_back({name, input, language, optimise});
      if (language == Language::Hlsl && hasDxc()) variants.push_back({name, input, language, optimise, true});
    }
  }
  return variants;
}

Verdict runVariant(const Variant& variant, const Reference& reference) {
  if (Target{variant.language}.isOpenGl()) return runInOpenGl(variant, reference);
  Result<std::string> output = compile(variant);
  if (!output.value && variant.version != 0 &&
      output.diagnostics.back().message.find("; use hlsl-6.") != std::string::npos)
    return {Verdict::Kind::NeedsModel6};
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
