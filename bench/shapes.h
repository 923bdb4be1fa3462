// Shaders that grow in one direction only, to show any cost that is more than linear.
#pragma once

#include <span>
#include <string>

namespace sheen::bench {

struct Shape {
  std::string_view name;
  int largeSize;
  std::string (*source)(int size);  // a GLSL fragment shader
};

std::span<const Shape> allShapes();

}  // namespace sheen::bench
