#include "tests/support/judges.h"

#include <regex>
#include <spirv-tools/libspirv.hpp>

#include "bench/peers.h"
#include "tests/support/glslang.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"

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

std::string judgeWithDxc(const std::string& source, const std::string& profile, bool has16BitTypes) {
  ScratchDirectory scratch;
  std::vector<std::string> command = {
      "dxc", "-T", profile, "-E", "main", "-Fo", scratch / "out.dxil", scratch.write("shader.hlsl", source)};
  if (has16BitTypes) command.emplace_back("-enable-16bit-types");
  ProcessResult result = runProcess(command);
  return result.exitCode == 0 ? "" : "dxc: " + result.output + result.errors;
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

std::string judgeHlsl(const std::string& source, spv::ExecutionModel stage) {
  static const bool kHasDxc = isOnPath("dxc");
  static const std::regex kProfile(R"(\b[vpc]s_6_\d\b)");
  std::string firstLine = source.substr(0, source.find('\n'));
  std::smatch profile;
  if (!std::regex_search(firstLine, profile, kProfile)) return "the first line names no profile";

  std::string complaint;
  if (profile.str().ends_with("6_0")) {
    complaint = runGlslang(source, {.language = SourceLanguage::Hlsl, .stage = stage}).complaint;
  }
  if (complaint.empty() && kHasDxc) {
    complaint = judgeWithDxc(source, profile.str(), firstLine.find("-enable-16bit-types") != std::string::npos);
  }
  return complaint;
}

std::string judge(Target::Language language, const std::string& output, spv::ExecutionModel stage) {
  switch (language) {
    case Target::Language::Spirv: return judgeSpirv(output);
    case Target::Language::Glsl: return judgeGlsl(output, stage);
    case Target::Language::Hlsl: return judgeHlsl(output, stage);
    default: return "there is no judge for " + Target{language}.name();
  }
}

}  // namespace sheen::test
