#include "tests/support/judges.h"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "bench/peers.h"
#include "tests/support/dxc.h"
#include "tests/support/glslang.h"
#include "tests/support/mesa.h"
#include "tests/support/msl_judge.h"

namespace sheen::test {
namespace {

spv_target_env vulkanFor(uint32_t spirvVersion) {
  switch (spirvVersion >> 8 & 0xff) {
    case 4: return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
    case 5: return SPV_ENV_VULKAN_1_2;
    case 6: return SPV_ENV_VULKAN_1_3;
    default: return SPV_ENV_VULKAN_1_1;
  }
}

bool hasArrayOfRawBuffers(const std::string& hlsl) {
  constexpr std::string_view kType = "ByteAddressBuffer ";
  for (size_t at = hlsl.find(kType); at != std::string::npos; at = hlsl.find(kType, at + 1)) {
    if (hlsl.find('[', at) < hlsl.find(':', at)) return true;
  }
  return false;
}

}  // namespace

std::string judgeSpirv(std::string_view bytes) {
  if (bytes.size() < 8 || bytes.size() % 4 != 0) return "spirv-val: not a module";
  peers::Words words = peers::wordsOf(bytes);
  std::string complaint = "spirv-val: ";
  spvtools::SpirvTools tools(vulkanFor(words[1]));
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { complaint += message; });
  // Both are features that a device may have.
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  return tools.Validate(words.data(), words.size(), options) ? "" : complaint;
}

std::string judgeGlsl(const std::string& source, spv::ExecutionModel stage) {
  return runGlslang(source, {.stage = stage, .environment = {2, 5}}).complaint;
}

bool isBeyondGlslang(const std::string& hlsl) {
  constexpr std::string_view kUnknownToGlslang[] = {"EvaluateAttribute",
                                                    "GetRenderTargetSamplePosition",
                                                    "NonUniformResourceIndex",
                                                    "RasterizerOrdered",
                                                    "SV_StencilRef",
                                                    "asdouble(",
                                                    "int64_t",
                                                    ", minLod)",
                                                    ", status)"};  // the last two end a texture call
  // Where inputs are arrays, glslang rejects clip and cull distances, or crashes.
  if (hlsl.find("Distance0;") != std::string::npos &&
      (hlsl.find("[domain(") != std::string::npos || hlsl.find("[maxvertexcount(") != std::string::npos))
    return true;
  std::vector<std::string> arguments = dxcArgumentsOf(hlsl);
  return std::none_of(arguments.begin(), arguments.end(),
                      [](const std::string& word) { return word.ends_with("s_6_0"); }) ||
         hasArrayOfRawBuffers(hlsl) ||
         std::any_of(std::begin(kUnknownToGlslang), std::end(kUnknownToGlslang),
                     [&](std::string_view feature) { return hlsl.find(feature) != std::string::npos; });
}

std::string judgeHlsl(const std::string& source, spv::ExecutionModel stage) {
  if (dxcArgumentsOf(source).empty()) return "the first line names no profile";
  std::string complaint = hasDxc() ? runDxc(source).complaint : "";
  if (!complaint.empty() || isBeyondGlslang(source)) return complaint;
  return runGlslang(source, {.language = SourceLanguage::Hlsl, .stage = stage}).complaint;
}

std::string judge(Target::Language language, const std::string& output, spv::ExecutionModel stage) {
  switch (language) {
    case Target::Language::Spirv: return judgeSpirv(output);
    case Target::Language::Glsl: return judgeGlsl(output, stage);
    case Target::Language::OpenGl:
    case Target::Language::Essl: return GlProgram({{stage, output}}).complaint;
    case Target::Language::Hlsl: return judgeHlsl(output, stage);
    case Target::Language::Msl: return judgeMsl(output);
    default: return "there is no judge for " + Target{language}.name();
  }
}

}  // namespace sheen::test
