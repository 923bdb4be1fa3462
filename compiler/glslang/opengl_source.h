// GLSL that was written for OpenGL or WebGL, and not for Vulkan.
#pragma once

#include <string>

#include "ir/module.h"

namespace sheen {

struct GlslVersion {
  uint32_t number = 0;  // 0 if the source does not start with #version
  bool isEs = false;
};

GlslVersion findGlslVersion(std::string_view text);

// Whether the source cannot even name a binding, as Vulkan's must.
bool predatesBindings(std::string_view text);

// glslang takes ES 3.0 only as 3.1. This keeps `__VERSION__` at 300.
std::string withVersionMacroOfEs300(std::string text);

// Leaves the module as emit/lower/opengl_source.h describes it.
void adoptOpenGlModule(Module& m);

}  // namespace sheen
