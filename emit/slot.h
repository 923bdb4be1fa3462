// How a resource is named in the input, and where it is in an output.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace sheen {

struct BindingPoint {
  uint32_t set = 0;
  uint32_t binding = 0;

  friend auto operator<=>(BindingPoint, BindingPoint) = default;
};

// What has no binding in the input is in a set that no device has.
constexpr uint32_t kOwnSet = ~0U;
constexpr BindingPoint kPushConstants{kOwnSet, 0};
constexpr BindingPoint kHostValues{kOwnSet, 1};
// The binding that stands for a set's argument buffer.
constexpr uint32_t kWholeSet = ~0U;

// Each is a table of one API, so one list of choices can serve several targets.
enum class SlotClass : uint8_t {
  // Vulkan
  Binding,
  PushConstants,
  // Direct3D's registers
  B,
  T,
  S,
  U,
  // Metal
  Buffer,
  Texture,
  Sampler,
  Id,  // in the argument buffer of the set
  // OpenGL
  UniformBlock,
  StorageBlock,
  TextureUnit,
  ImageUnit,
  Uniform,  // a plain one, which has only a name
};

// As on the command line.
constexpr std::string_view kSlotClassNames[] = {"binding", "push", "b",   "t",    "s",    "u",     "buffer", "texture",
                                                "sampler", "id",   "ubo", "ssbo", "unit", "image", "uniform"};
constexpr std::string_view nameOf(SlotClass kind) { return kSlotClassNames[size_t(kind)]; }

// Whether two variables of one binding can share its slot.
constexpr bool hasAliases(SlotClass kind) { return kind == SlotClass::Binding || kind == SlotClass::Id; }

struct Slot {
  SlotClass kind = SlotClass::Binding;
  uint32_t index = 0;
  uint32_t space = 0;  // Vulkan's set, Direct3D 12's space, or the buffer slot of Metal's argument buffer
  uint32_t count = 1;  // of array elements; 0 if that is unbounded or can be specialised

  friend bool operator==(Slot, Slot) = default;
};

}  // namespace sheen
