// Plays the Direct3D host's part for sheen's HLSL, so that it can run on Vulkan.
#pragma once

#include "tests/run/workload.h"
#include "tests/support/glslang.h"

namespace sheen::test {

// A driver may need the legalisation that spirv-opt does.
enum class HlslCompiler : uint8_t { Glslang, GlslangAndSpirvOpt, Dxc };

// Compiles the HLSL with glslang or dxc. Both take a register for a binding and a space for a set. A combined sampler's
// t and s registers then share one descriptor, as Vulkan allows. The constant buffers that stand for push constants and
// for host values are added to the workload.
GlslangResult hostHlsl(const std::string& hlsl, HlslCompiler compiler, Workload& workload);

}  // namespace sheen::test
