#pragma once

#include <cstdint>

namespace sheen::glsl {

struct Dialect {
  enum class Api : uint8_t { Vulkan, Desktop, Es };

  Api api = Api::Vulkan;
  uint32_t version = 460;

  bool isVulkan() const { return api == Api::Vulkan; }
  bool isEs() const { return api == Api::Es; }
};

}  // namespace sheen::glsl
