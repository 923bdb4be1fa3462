// What the host must know of an output and cannot tell from the input. docs/targets.md explains each part.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emit/slot.h"

namespace sheen {

struct NamedSlot {
  Slot slot;
  std::string name;                     // in the output
  std::optional<BindingPoint> sampler;  // OpenGL: the separate sampler that this texture is combined with
  bool isSampler = false;               // it takes the descriptor's sampler
  bool isTable = false;                 // Metal: it takes a buffer that lists the elements of the array
};

struct ResourceReport {
  uint32_t variable = 0;  // its id in the loaded module
  std::string name;       // in the input: the variable's, or else its block's
  BindingPoint point;     // kPushConstants for that block
  // None if it was dropped. A combined sampler can have two, and the host fills each from this one descriptor.
  std::vector<NamedSlot> slots;
};

enum class HostValue : uint8_t { BaseVertex, BaseInstance, DrawIndex, WorkgroupCount, BufferSize };

struct HostValueReport {
  HostValue value = HostValue::BaseVertex;
  uint32_t offset = 0;  // in bytes, in the block
  BindingPoint buffer;  // of a BufferSize; the elements of an array follow each other
};

struct EmitReport {
  uint32_t version = 0;  // as in Target
  std::string entryPoint;
  std::vector<ResourceReport> resources;    // all that the input declares, in its order
  std::vector<HostValueReport> hostValues;  // those in use
  std::optional<NamedSlot> hostValuesSlot;
  std::vector<std::string> compilerFlags;  // that the next compiler needs, in its own spelling
};

}  // namespace sheen
