// Source that was written for OpenGL keeps OpenGL's interface in the IR: loose uniforms, resources without a set,
// stage variables without a location, and InstanceId.
#pragma once

#include "ir/module.h"

namespace sheen {

// Whether the host or the next stage knows the global by its name.
bool isMatchedByName(const Module& m, Id global);

// That name: a block's own, and not its instance's.
std::string_view matchingName(const Module& m, Id global);

// Whether the module has any of this.
bool hasOpenGlInterface(const Module& m);

// Gives it the interface that every other API needs, by the rules in docs/glsl.md. Says whether it
// has turned InstanceId into InstanceIndex, from which the caller must then exclude the base.
bool adoptVulkanInterface(Module& m);

// Vulkan's tessellation domain is OpenGL's upside down, so each one's clockwise is the other's counter-clockwise.
void reverseTessellationOrder(Module& m);

}  // namespace sheen
