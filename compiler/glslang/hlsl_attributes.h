#pragma once

#include "compiler/glslang/hlsl_tokens.h"

namespace sheen {

// glslang only warns of a `vk::` attribute that it does not know, and then writes another interface than was asked
// for. This respells those that it can, and refuses the rest.
void translateVulkanAttributes(HlslTokens& t, const std::string& mainFile);

}  // namespace sheen
