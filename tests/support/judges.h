// Other people's compilers and validators. Each judge gives "" for what it accepts, and otherwise its complaint.
// All are safe from any thread.
#pragma once

#include <string>
#include <string_view>

#include "compiler/target.h"
#include "ir/grammar/enums.h"

namespace sheen::test {

// spirv-val, for the first Vulkan that takes the module's version of SPIR-V.
std::string judgeSpirv(std::string_view bytes);

// glslang, as Vulkan GLSL.
std::string judgeGlsl(const std::string& source, spv::ExecutionModel stage);

// Whether the HLSL needs a shader model after 6.0, or a part of 6.0 that glslang's parser lacks.
bool isBeyondGlslang(const std::string& hlsl);

// dxc, where one is on PATH, and glslang, unless the source is beyond it. The first line names the profile.
std::string judgeHlsl(const std::string& source, spv::ExecutionModel stage);

// The judge for the language.
std::string judge(Target::Language language, const std::string& output, spv::ExecutionModel stage);

}  // namespace sheen::test
