// A refusal is fine. What this looks for is a crash, a hang or a sanitiser's report.
#include <cstdint>
#include <cstring>
#include <sheen/sheen.hpp>

namespace {

using namespace sheen::api;

constexpr const char* kFlags[] = {"--strip",
                                  "--strip-unused",
                                  "--flip-y",
                                  "--depth-range=gl",
                                  "--point-size=write",
                                  "--base-vertex=exclude",
                                  "--base-instance=zero",
                                  "--plain-uniforms",
                                  "--rare-features",
                                  "--argument-buffers=all",
                                  "--half-mediump",
                                  "--fast-math",
                                  "--inline=all"};

// The header's word for the generator means nothing to sheen, so it picks the flags.
Flags flagsFor(std::string_view module) {
  constexpr size_t kGenerator = 8;
  uint32_t bits = 0;
  if (module.size() >= kGenerator + sizeof bits) std::memcpy(&bits, &module[kGenerator], sizeof bits);
  Flags flags;
  for (size_t i = 0; i < std::size(kFlags); ++i) {
    if ((bits >> i & 1) != 0) flags.emplace_back(kFlags[i]);
  }
  return flags;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view module(reinterpret_cast<const char*>(data), size);
  for (const char* level : {"-O0", "-g"}) {
    Flags flags = flagsFor(module);
    flags.emplace_back(level);
    Shader shader({"a.spv", flags, module});
    if (!shader) break;
    for (const char* target : {"spirv-1.0", "glsl", "glsl-330", "essl-310", "hlsl", "hlsl-5.0", "msl", "ir", "regions"})
      shader.emit({target});
    Variant variant{.target = "spirv", .reflect = SHEEN_REFLECT_JSON_TOO};
    if (shader->constant_count > 0) variant.specialisations.push_back({nullptr, shader->constants[0].id, 1});
    shader.emit(variant);
  }
  return 0;
}
