#include "tests/support/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <list>

#include "bench/peers.h"
#include "ir/grammar/grammar.h"

namespace sheen::test {
namespace {

class DirectoryIncluder final : public glslang::TShader::Includer {
 public:
  explicit DirectoryIncluder(std::filesystem::path directory) : directory_(std::move(directory)) {}

  IncludeResult* includeLocal(const char* header, const char* /*includer*/, size_t /*depth*/) override {
    if (!std::filesystem::is_regular_file(directory_ / header)) return nullptr;
    const std::string& text = texts_.emplace_back(readFile(directory_ / header));
    return &results_.emplace_back(header, text.data(), text.size(), nullptr);
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  std::filesystem::path directory_;
  std::list<std::string> texts_;
  std::list<IncludeResult> results_;
};

// glslang numbers the stages of each family in SPIR-V's order.
EShLanguage glslangStage(spv::ExecutionModel stage) {
  using enum spv::ExecutionModel;
  if (stage == TaskEXT || stage == MeshEXT) return stage == TaskEXT ? EShLangTask : EShLangMesh;
  return EShLanguage(stage <= GLCompute ? int(stage) : EShLangRayGen + int(stage) - int(RayGenerationKHR));
}

}  // namespace

GlslangResult runGlslang(const std::string& source, const GlslangOptions& options) {
  [[maybe_unused]] static const bool kStarted = glslang::InitializeProcess();
  bool isHlsl = options.language == SourceLanguage::Hlsl;
  EShLanguage stage = glslangStage(options.stage);
  auto messages = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | (isHlsl ? EShMsgReadHlsl : EShMsgDefault));

  glslang::TShader shader(stage);
  const char* text = source.c_str();
  const char* name = "source";
  shader.setStringsWithLengthsAndNames(&text, nullptr, options.hasDebugInfo ? &name : nullptr, 1);
  shader.setDebugInfo(options.hasDebugInfo);
  shader.setEnvInput(isHlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan,
                      glslang::EShTargetClientVersion(1U << 22 | options.environment.vulkanMinor << 12));
  shader.setEnvTarget(glslang::EShTargetSpv,
                      glslang::EShTargetLanguageVersion(spv::version(1, options.environment.spirvMinor)));
  shader.setAutoMapBindings(options.assignsBindings);
  shader.setAutoMapLocations(options.assignsLocations);
  shader.setDxPositionW(options.hasDirect3DPositionW);
  if (isHlsl) shader.setEntryPoint(options.entryPoint.c_str());

  DirectoryIncluder includer(options.includeDirectory);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 100, false, messages, includer) || !program.link(messages) ||
      !program.mapIO()) {
    return {.complaint = std::string("glslang: ") + shader.getInfoLog() + program.getInfoLog()};
  }

  glslang::SpvOptions generation;
  generation.disableOptimizer = !options.legalises;
  generation.generateDebugInfo = generation.emitNonSemanticShaderDebugInfo = options.hasDebugInfo;
  peers::Words words;
  ::spv::SpvBuildLogger logger;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &generation);
  return {.spirv = peers::bytesOf(words)};
}

}  // namespace sheen::test
