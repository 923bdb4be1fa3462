// Everything that a shader reads and writes in one run, made from the reflection of the original module. Each variant
// of the shader is given the same workload, so one that moves a binding, an offset or a location gives other results.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <map>
#include <stdexcept>

#include "bench/peers.h"
#include "ir/grammar/enums.h"

namespace sheen::test {

using peers::Words;

// The shader needs something that the runner does not provide.
class CannotRun : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

constexpr uint32_t kImageSize = 32;  // of attachments, and of 2D images
constexpr uint32_t kRuntimeArrayLength = 1024;

struct WorkloadOptions {
  // Every value is drawn from one of these ranges. The defaults keep most shaders clear of NaNs and of long loops.
  std::array<float, 2> floats = {0.05F, 1.0F};
  std::array<int32_t, 2> integers = {1, 7};
  std::array<uint32_t, 3> workgroups = {4, 1, 1};
  std::map<uint32_t, uint32_t> specialisation;  // from constant id to bits
};

struct ImageShape {
  VkImageViewType type = VK_IMAGE_VIEW_TYPE_2D;
  VkExtent3D extent = {kImageSize, kImageSize, 1};
  uint32_t layers = 1;
  uint32_t levels = 1;

  VkExtent3D extentOf(uint32_t level) const {
    return {std::max(extent.width >> level, 1U), std::max(extent.height >> level, 1U),
            std::max(extent.depth >> level, 1U)};
  }
  uint32_t texelsOf(uint32_t level) const {
    auto [width, height, depth] = extentOf(level);
    return width * height * depth * layers;
  }
};

struct Resource {
  enum class Use : uint8_t { Descriptor, PushConstants, Attribute, Colour, Depth };

  std::string name;
  Use use = Use::Descriptor;
  VkDescriptorType descriptor = VK_DESCRIPTOR_TYPE_MAX_ENUM;
  uint32_t set = 0;
  uint32_t binding = 0;  // for a vertex attribute or a colour attachment, its location
  uint32_t element = 0;  // in an array of descriptors

  std::optional<ImageShape> image;
  VkFormat format = VK_FORMAT_UNDEFINED;  // always 32 bits to a channel
  uint32_t channels = 1;
  uint32_t writtenChannels = 4;  // of a colour attachment
  bool compares = false;         // a shadow texture or sampler

  Words words;                    // before the run
  std::vector<bool> isFloat;      // for each word
  std::vector<bool> isMember;     // for each word of a block, or of the plot of vertices: it is not padding
  std::vector<bool> isUndefined;  // for each word after the run, or empty: any value will do

  bool isBlock() const { return !image && !isMember.empty(); }

  bool isWritable() const {
    return use == Use::Colour || use == Use::Depth || descriptor == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
           descriptor == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || descriptor == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  }
};

// A list of triangles, of which the clockwise ones are culled, and the nearest is kept.
struct Scene {
  uint32_t vertices = 0;
  uint32_t instances = 1;
  uint32_t firstInstance = 0;
};

struct Workload {
  WorkloadOptions options;
  std::vector<Resource> resources;
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  // A fragment shader gets its inputs from a quad that covers the attachments. A vertex shader runs on kImageSize
  // points, and its outputs are plotted in the last resource. See other_stages.h.
  std::map<spv::ExecutionModel, Words> otherStages;
  std::optional<Scene> scene;  // drawn in place of the quad

  bool isCompute() const { return stage == spv::ExecutionModel::GLCompute; }
  bool isVertex() const { return stage == spv::ExecutionModel::Vertex; }
};

// The words of each resource after a run.
using Outputs = std::vector<Words>;

// The same module and options always give the same data. Throws CannotRun.
Workload makeWorkload(const Words& spirv, const WorkloadOptions& options = {});

}  // namespace sheen::test
