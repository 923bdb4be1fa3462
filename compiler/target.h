#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sheen {

struct Target {
  enum class Language : uint8_t { Spirv, Glsl, OpenGl, Essl, Hlsl, Msl, Ir, Regions };

  Language language = Language::Spirv;
  // Ten times the major version plus the minor, so 33 for GLSL 330. 0 keeps a SPIR-V input's, and for HLSL and MSL is
  // the default raised as far as the shader needs.
  uint32_t version = 0;

  // Takes names such as "spirv", "glsl-vk", "essl-300" and "msl-2.3".
  static std::optional<Target> parse(std::string_view name);
  // Each in turn, and then nothing.
  static std::optional<Target> at(size_t index);
  // For messages.
  static std::string listNames();
  std::string name() const;
  std::string_view extension() const;
  bool isOpenGl() const { return language == Language::OpenGl || language == Language::Essl; }
  bool isText() const { return language != Language::Spirv; }

  friend bool operator==(Target, Target) = default;
};

}  // namespace sheen
