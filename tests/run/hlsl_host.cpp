#include "tests/run/hlsl_host.h"

#include <fmt/core.h>

#include <regex>
#include <spirv_cross/spirv_cross.hpp>
#include <sstream>

#include "tests/compiler/compile.h"
#include "tests/support/dxc.h"

namespace sheen::test {
namespace {

constexpr size_t kHeaderWords = 5;

std::string withHostDetails(const std::string& hlsl, const Workload& workload, bool usesDxc) {
  static const std::regex kVarying(R"(^(.*: TEXCOORD(\d+)))");
  static const std::regex kRawBufferSize(R"((\w+)\.GetDimensions\((\w+)\);)");
  static const std::regex kSpace(R"(space\d+\))");
  constexpr std::string_view kDisplaced = "// From set ";
  std::istringstream lines(hlsl);
  std::string text;
  std::getline(lines, text);
  for (auto [id, bits] : workload.options.specialisation)
    text += fmt::format("\n#define SHEEN_CONSTANT_{} {}", id, bits);
  std::string originalSet;
  for (std::string line; std::getline(lines, line); text += '\n' + line) {
    // Vulkan has room for a displaced resource where it was.
    if (!originalSet.empty()) line = std::regex_replace(line, kSpace, fmt::format("space{})", originalSet));
    originalSet = line.starts_with(kDisplaced) ? std::to_string(std::stoul(line.substr(kDisplaced.size()))) : "";
    // Both compilers would number the varyings in the order of their declarations.
    if (line.find("TEXCOORD") != std::string::npos)
      line = std::regex_replace(line, kVarying, "[[vk::location($2)]] $1");
    // glslang measures a raw buffer in words, and Direct3D in bytes.
    std::smatch size;
    if (!usesDxc && line.find("GetDimensions") != std::string::npos && std::regex_search(line, size, kRawBufferSize) &&
        hlsl.find("ByteAddressBuffer " + size.str(1) + " ") != std::string::npos) {
      line += size.str(2) + " *= 4;";
    }
  }
  return text;
}

// Two places where dxc's SPIR-V means something else than its DXIL: `!=` is ordered, and the offset of
// EvaluateAttributeSnapped is in pixels rather than sixteenths.
void restoreDirect3DMeaning(Words& spirv, const std::string& hlsl) {
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
    if ((spirv[at] & 0xffff) == ::spv::OpFOrdNotEqual) spirv[at] += ::spv::OpFUnordNotEqual - ::spv::OpFOrdNotEqual;
  }
  if (hlsl.find("EvaluateAttributeSnapped") == std::string::npos) return;
  static const std::regex kFloat("%float = OpTypeFloat 32");
  static const std::regex kInterpolation(R"((%\w+)( = .* InterpolateAtOffset %\w+) (%\w+))");
  std::string assembly =
      std::regex_replace(disassemble(peers::bytesOf(spirv)), kFloat, "$&\n%sixteenth = OpConstant %float 0.0625");
  assembly = std::regex_replace(assembly, kInterpolation,
                                "$1_offset = OpVectorTimesScalar %v2float $3 %sixteenth\n$1$2 $1_offset");
  spirv = peers::wordsOf(assemble(assembly));
}

Words constantsFor(const spirv_cross::Resource& buffer, const Workload& workload) {
  auto [x, y, z] = workload.options.workgroups;
  if (buffer.name.ends_with("HostValues")) return {0, 0, 0, 0, x, y, z, 0};
  for (const Resource& resource : workload.resources) {
    if (resource.use == Resource::Use::PushConstants) return resource.words;
  }
  throw std::runtime_error("the HLSL has a constant buffer that the original lacks: " + buffer.name);
}

// Direct3D keeps b registers apart from the others, so an added buffer may clash in Vulkan, and moves to a free
// binding.
void bindAddedBuffers(Words& spirv, Workload& workload) {
  spirv_cross::Compiler reflection(spirv);
  for (const spirv_cross::Resource& buffer : reflection.get_shader_resources().uniform_buffers) {
    uint32_t set = reflection.get_decoration(buffer.id, ::spv::DecorationDescriptorSet);
    uint32_t binding = reflection.get_decoration(buffer.id, ::spv::DecorationBinding);
    bool isAdded = true;
    uint32_t freeBinding = 0;
    for (const Resource& resource : workload.resources) {
      isAdded &= resource.descriptor != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || resource.set != set ||
                 resource.binding != binding;
      freeBinding = std::max(freeBinding, resource.binding + 1);
    }
    if (!isAdded) continue;
    workload.resources.push_back({.name = buffer.name,
                                  .descriptor = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                  .binding = freeBinding,
                                  .words = constantsFor(buffer, workload)});
    uint32_t at = 0;
    if (reflection.get_binary_offset_for_decoration(buffer.id, ::spv::DecorationDescriptorSet, at)) spirv[at] = 0;
    if (reflection.get_binary_offset_for_decoration(buffer.id, ::spv::DecorationBinding, at)) spirv[at] = freeBinding;
  }
}

}  // namespace

GlslangResult hostHlsl(const std::string& hlsl, HlslCompiler compiler, Workload& workload) {
  bool usesDxc = compiler == HlslCompiler::Dxc;
  std::string text = withHostDetails(hlsl, workload, usesDxc);
  GlslangResult result =
      usesDxc ? runDxc(text, {"-spirv", "-fspv-target-env=vulkan1.1", "-fvk-use-dx-layout", "-fvk-use-dx-position-w"})
              : runGlslang(text, {.language = SourceLanguage::Hlsl,
                                  .stage = workload.stage,
                                  .assignsLocations = true,
                                  .legalises = compiler == HlslCompiler::GlslangAndSpirvOpt,
                                  .hasDirect3DPositionW = true});
  // dxc's SPIR-V, unlike its DXIL, cannot hold an array of arrays of matrices.
  if (usesDxc && result.complaint.find("laid out with MatrixStride") != std::string::npos)
    return hostHlsl(hlsl, HlslCompiler::GlslangAndSpirvOpt, workload);
  if (!result.complaint.empty()) return result;
  Words spirv = peers::wordsOf(result.spirv);
  if (usesDxc) restoreDirect3DMeaning(spirv, hlsl);
  bindAddedBuffers(spirv, workload);
  return {peers::bytesOf(spirv)};
}

}  // namespace sheen::test
