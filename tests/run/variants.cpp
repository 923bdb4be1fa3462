#include "tests/run/variants.h"

#include <fmt/core.h>

#include <regex>
#include <set>

#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/types.h"
#include "tests/interpret/interpret.h"
#include "tests/run/compare.h"
#include "tests/run/execute.h"
#include "tests/run/hlsl_host.h"
#include "tests/run/msl_host.h"
#include "tests/run/opengl_host.h"
#include "tests/support/dxc.h"
#include "tests/support/environment.h"
#include "tests/support/glslang.h"
#include "tests/support/judges.h"
#include "tests/support/msl_judge.h"
#include "tests/support/random_passes.h"

namespace sheen::test {
namespace {

using Language = Target::Language;

Verdict verdictOn(const Outputs& outputs, const Reference& reference, const std::string& text) {
  std::string difference = compareOutputs(reference.workload, reference.outputs, outputs);
  return {difference.empty() ? Verdict::Kind::Same : Verdict::Kind::Different, difference, text};
}

Verdict verdictOfJudge(const std::string& complaint, const std::string& text) {
  return {complaint.empty() ? Verdict::Kind::OnlyChecked : Verdict::Kind::Rejected, complaint, text};
}

// The runner's other stages have only plain vectors, and OpenGL wants both sides declared alike.
bool hasUnmatchedVarying(const Module& m) {
  return std::ranges::any_of(m.globals, [&](Id global) {
    if (!isStageVariable(m, global) || facesHost(m, global) || builtInOf(m, global)) return false;
    Id type = storedType(m, global);
    if (isStruct(m, type)) return !builtInOf(m, m[type].operand(0));
    using enum spv::Decoration;
    bool isQualified = std::ranges::any_of(std::array{Flat, NoPerspective, Centroid, Sample},
                                           [&](auto kind) { return hasDecoration(m, global, kind); });
    return isArray(m, type) || isMatrix(m, type) || (isFloat(m, type) && isQualified);
  });
}

// Mesa computes mediump in 16 bits, and lavapipe does not.
std::vector<GlShader> atFullPrecision(std::vector<GlShader> shaders) {
  static const std::regex kLowPrecision(R"(\b(mediump|lowp)\b)");
  for (GlShader& shader : shaders) shader.code.source = std::regex_replace(shader.code.source, kLowPrecision, "highp");
  return shaders;
}

// In the lowest version that takes the shader, which is the one that lowers most.
Verdict runInOpenGl(const Shader& tested, Language language, const Reference& reference) {
  const Workload& workload = reference.workload;
  std::vector<Shader> stages{tested};
  for (const auto& [stage, module] : workload.otherStages)
    stages.push_back(load("other.spv", peers::bytesOf(module)).value.value());
  EmitOptions options{.depthRange = workload.isVertex() ? DepthRange::Keep : DepthRange::ToGl};
  std::vector<GlShader> shaders;
  std::string refusal;
  for (uint32_t version : language == Language::Essl ? std::array{30, 31, 32} : std::array{33, 43, 46}) {
    shaders.clear();
    for (const Shader& stage : stages) {
      EmitReport report;
      Result<std::string> glsl = emit(stage, {language, version}, options, &report);
      if (glsl.value) shaders.push_back({{stageOf(stage.module, stage.module.entryPoints[0]), *glsl.value}, report});
      if (!glsl.value) refusal = glsl.diagnostics.back().text();
    }
    if (shaders.size() == stages.size()) break;
  }
  if (shaders.size() != stages.size()) return {Verdict::Kind::Refused, refusal};
  const std::string& text = shaders[0].code.source;
  try {
    if (!workload.options.specialisation.empty()) throw CannotRun("specialisation");
    if (text.find("gl_SampleMask[") != std::string::npos) throw CannotRun("a mask, which one sample ignores");
    if (hasUnmatchedVarying(tested.module)) throw CannotRun("this varying");
    Outputs outputs = executeInOpenGl(atFullPrecision(shaders), workload);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (workload.resources[i].use == Resource::Use::Depth) outputs[i] = reference.outputs[i];
    }
    return verdictOn(outputs, reference, text);
  } catch (const CannotRun&) {
    return verdictOfJudge(GlProgram({shaders[0].code}).complaint, text);
  } catch (const std::runtime_error& error) {
    return {Verdict::Kind::Rejected, error.what(), text};
  }
}

// It takes Direct3D's exclusive scans for inclusive ones, and copies an array of textures that is passed to a function.
bool isMistranslatedByGlslang(const std::string& hlsl) {
  static const std::regex kArrayParameter(R"((Texture|Sampler)\S* \w+\[\d+\][,)])");
  return hlsl.find("WavePrefix") != std::string::npos ||
         (hlsl.find("Texture") != std::string::npos && std::regex_search(hlsl, kArrayParameter));
}

class Batch {
 public:
  explicit Batch(const std::vector<Trial>& trials) : trials_(trials) {}

  std::vector<Verdict> run() {
    for (const Trial& trial : trials_) {
      trace(trial.variant.describe());
      try {
        verdicts_.push_back(start(trial.variant, *trial.reference));
      } catch (const CannotRun& reason) {
        verdicts_.push_back({Verdict::Kind::Rejected, reason.what()});
      }
    }
    if (waitingMsl_.size() > 1) runMsl(waitingMsl_);
    // One shader can spoil the build or the memory of the others, so a failure counts only when it is alone.
    for (size_t trial : waitingMsl_) {
      if (verdicts_[trial].kind != Verdict::Kind::Same) runMsl({trial});
    }
    return verdicts_;
  }

 private:
  const Result<Shader>& shaderFor(const Variant& variant) {
    auto [known, isNew] = shaders_.try_emplace({variant.name, variant.input, variant.optimise, variant.passOrder});
    if (!isNew) return known->second;
    LoadOptions options{
        .source = {.separatesRegisterClasses = false}, .optimise = variant.optimise, .afterPass = verifyAfterPass};
    if (variant.passOrder != 0) options.optimiser.passes = randomPasses(variant.passOrder);
    return known->second = load(variant.name, variant.input, options);
  }

  Verdict start(const Variant& variant, const Reference& reference) {
    const Result<Shader>& shader = shaderFor(variant);
    if (!shader.value) return {Verdict::Kind::Refused, shader.diagnostics.back().text()};
    if (Target{variant.language}.isOpenGl()) return runInOpenGl(*shader.value, variant.language, reference);
    Result<std::string> output = emit(*shader.value, {variant.language, variant.version});
    if (!output.value) {
      const Diagnostic& refusal = output.diagnostics.back();
      if (variant.version != 0 && refusal.message.find("; use hlsl-6.") != std::string::npos)
        return {Verdict::Kind::NeedsModel6};
      return {Verdict::Kind::Refused, refusal.text()};
    }
    if (variant.language != Language::Msl) return runOnVulkan(variant, *output.value, reference);
    if (!canExecuteMsl(*output.value)) return verdictOfJudge(judgeMsl(*output.value), *output.value);
    waitingMsl_.push_back(verdicts_.size());
    return {Verdict::Kind::OnlyChecked, "", *output.value};
  }

  Verdict runOnVulkan(const Variant& variant, const std::string& output, const Reference& reference) {
    std::string text = variant.language == Language::Spirv ? "" : output;
    bool isForGlslang = variant.language == Language::Hlsl && !variant.usesDxc;
    if (isForGlslang && (isBeyondGlslang(text) || isMistranslatedByGlslang(text)))
      return {Verdict::Kind::NeedsDxc, "it is beyond glslang", text};
    Workload workload = reference.workload;
    GlslangResult module{output};
    if (variant.language == Language::Glsl) module = runGlslang(text, {.stage = workload.stage});
    if (variant.language == Language::Hlsl) {
      bool isForDriver = reference.runner == Reference::Runner::Driver;
      module = hostHlsl(text,
                        variant.usesDxc ? HlslCompiler::Dxc
                        : isForDriver   ? HlslCompiler::GlslangAndSpirvOpt
                                        : HlslCompiler::Glslang,
                        workload);
    }
    if (module.complaint.empty() && agreeing_.contains({&reference, module.spirv}))
      return {Verdict::Kind::Same, "", text};
    // dxc cannot write all of Direct3D as SPIR-V, so there only its DXIL can judge.
    if (variant.usesDxc && module.complaint.find("error: no equivalent for") != std::string::npos)
      return verdictOfJudge(judgeHlsl(text, workload.stage), text);
    if (!module.complaint.empty()) return {Verdict::Kind::Rejected, module.complaint, text};
    if (std::string complaint = judgeSpirv(module.spirv); !complaint.empty()) {
      // glslang has accepted the HLSL, so the fault is in its own output.
      return {isForGlslang ? Verdict::Kind::NeedsDxc : Verdict::Kind::Rejected, complaint, text};
    }

    std::optional<Outputs> outputs = reference.run(peers::wordsOf(module.spirv), workload);
    if (!outputs) return {Verdict::Kind::Different, "its behaviour is undefined, or it does not end", text};
    Verdict verdict = verdictOn(*outputs, reference, text);
    if (verdict.kind == Verdict::Kind::Same) agreeing_.emplace(&reference, module.spirv);
    return verdict;
  }

  void runMsl(const std::vector<size_t>& chosen) {
    std::vector<MslRun> runs;
    runs.reserve(chosen.size());
    for (size_t trial : chosen) runs.push_back({verdicts_[trial].text, &trials_[trial].reference->workload});
    try {
      std::vector<Outputs> results = executeMsl(runs);
      for (size_t i = 0; i < runs.size(); ++i)
        verdicts_[chosen[i]] = verdictOn(results[i], *trials_[chosen[i]].reference, runs[i].msl);
    } catch (const std::runtime_error& error) {
      for (size_t i = 0; i < runs.size(); ++i)
        verdicts_[chosen[i]] = {Verdict::Kind::Rejected, error.what(), runs[i].msl};
    }
  }

  const std::vector<Trial>& trials_;
  std::vector<Verdict> verdicts_;
  std::vector<size_t> waitingMsl_;
  std::map<std::tuple<std::string_view, std::string_view, bool, uint32_t>, Result<Shader>> shaders_;
  std::set<std::pair<const Reference*, std::string>> agreeing_;
};

}  // namespace

Reference::Reference(const Words& original, const WorkloadOptions& options, Runner runner)
    : runner(runner), workload(makeWorkload(original, options)), outputs(run(original, workload).value()) {}

std::optional<Outputs> Reference::run(const Words& spirv, const Workload& given) const {
  try {
    return runner == Runner::Interpreter ? interpret(spirv, given) : execute(spirv, given);
  } catch (const CannotRun&) {
    if (runner == Runner::Driver) throw;
    return execute(spirv, given);
  }
}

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

Verdict runVariant(const Variant& variant, const Reference& reference) { return runTrials({{variant, &reference}})[0]; }

std::vector<Verdict> runTrials(const std::vector<Trial>& trials) { return Batch(trials).run(); }

}  // namespace sheen::test
