#pragma once

#include <string_view>

#include "emit/lower/helpers.h"

namespace sheen::glsl {

// What must stand above the shader's own code.
struct Prelude {
  Helpers helpers;
  std::vector<std::string_view> extensions;

  // Nothing, for an empty name.
  void enable(std::string_view extension) {
    if (!extension.empty() && !contains(extensions, extension)) extensions.push_back(extension);
  }
};

}  // namespace sheen::glsl
