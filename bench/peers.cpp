#include "bench/peers.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <spirv-tools/optimizer.hpp>
#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>
#include <spirv_cross/spirv_reflect.hpp>
#include <system_error>

namespace sheen::peers {
namespace {

std::string crossToGlsl(const Words& spirv) {
  spirv_cross::CompilerGLSL compiler(spirv.data(), spirv.size());
  compiler.set_common_options({.version = 460, .vulkan_semantics = true});
  return compiler.compile();
}

std::string crossToOpenGl(const Words& spirv, bool isEs) {
  spirv_cross::CompilerGLSL compiler(spirv.data(), spirv.size());
  compiler.set_common_options({.version = isEs ? 310U : 460U, .es = isEs});
  compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  return compiler.compile();
}

std::string crossToHlsl(const Words& spirv) {
  spirv_cross::CompilerHLSL compiler(spirv.data(), spirv.size());
  compiler.set_hlsl_options({.shader_model = 68});
  return compiler.compile();
}

std::string crossToMsl(const Words& spirv) {
  spirv_cross::CompilerMSL compiler(spirv.data(), spirv.size());
  compiler.set_msl_options({.msl_version = spirv_cross::CompilerMSL::Options::make_msl_version(3, 0)});
  return compiler.compile();
}

}  // namespace

Words wordsOf(std::string_view bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
  return words;
}

std::string bytesOf(const Words& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

std::optional<Words> runSpirvOpt(const Words& spirv, bool freezes) {
  // An optimiser uses up its passes, so each module needs a new one.
  spvtools::Optimizer optimiser(SPV_ENV_UNIVERSAL_1_6);
  optimiser.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char*) {});
  if (freezes) optimiser.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
  optimiser.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words optimised;
  if (!optimiser.Run(spirv.data(), spirv.size(), &optimised, options)) return std::nullopt;
  return optimised;
}

std::optional<std::string> runSpirvCross(const Words& spirv, Target::Language language) {
  try {
    switch (language) {
      case Target::Language::Glsl: return crossToGlsl(spirv);
      case Target::Language::OpenGl: return crossToOpenGl(spirv, false);
      case Target::Language::Essl: return crossToOpenGl(spirv, true);
      case Target::Language::Hlsl: return crossToHlsl(spirv);
      case Target::Language::Msl: return crossToMsl(spirv);
      default: return std::nullopt;
    }
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool runPeer(const Words& spirv, Target::Language language) {
  return language == Target::Language::Spirv ? runSpirvOpt(spirv).has_value()
                                             : runSpirvCross(spirv, language).has_value();
}

std::optional<std::string> reflect(const Words& spirv) {
  try {
    return spirv_cross::CompilerReflection(spirv).compile();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

bool peerCompiles(const Words& spirv, Target::Language language) {
  return succeedsInChild([&] { return runPeer(spirv, language); });
}

bool succeedsInChild(const std::function<bool()>& work) {
  pid_t child = fork();
  if (child == 0) {
    // An abort here is an answer: it needs no core dump, no report from the test runner, and no message.
    rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    _exit(work() ? 0 : 1);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) throw std::system_error(errno, std::generic_category(), "fork");
  return status == 0;
}

}  // namespace sheen::peers
