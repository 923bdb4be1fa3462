// A refusal is fine. What this looks for is a crash, a hang or a sanitiser's report.
#include <cstdint>

#include "compiler/compiler.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (bool optimise : {false, true}) {
    sheen::LoadOptions options{.source = {.keepsLines = optimise}, .optimise = optimise};
    sheen::Result<sheen::Shader> shader = sheen::load("a.spv", {reinterpret_cast<const char*>(data), size}, options);
    if (!shader.value) break;
    for (std::string_view name :
         {"spirv", "spirv-1.0", "glsl", "glsl-330", "essl-310", "hlsl", "hlsl-5.0", "msl", "ir", "regions"}) {
      if (std::optional<sheen::Target> target = sheen::Target::parse(name)) sheen::emit(*shader.value, *target);
    }
  }
  return 0;
}
