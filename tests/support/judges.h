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

// The first line names the profile. glslang judges shader model 6.0, and dxc, where one is on PATH, judges all.
std::string judgeHlsl(const std::string& source, spv::ExecutionModel stage);

// The judge for the language.
std::string judge(Target::Language language, const std::string& output, spv::ExecutionModel stage);

}  // namespace sheen::test
