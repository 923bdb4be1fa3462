// Source that was written for OpenGL keeps OpenGL's interface in the IR: loose uniforms, resources without a set,
// stage variables without a location, and VertexId and InstanceId.
#pragma once

#include "ir/module.h"

namespace sheen {

// Whether the host or the next stage knows the global by its name.
bool isMatchedByName(const Module& m, Id global);

// Vulkan's tessellation domain is OpenGL's upside down, so each one's clockwise is the other's counter-clockwise.
void reverseTessellationOrder(Module& m);

}  // namespace sheen
