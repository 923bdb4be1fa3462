// The Vulkan side: a buffer of pixels, and compute pipelines whose layouts come from sheen's reflection.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <functional>
#include <map>
#include <sheen/sheen.hpp>

// Destroys the Vulkan objects that it was given, the last first.
class Cleanup {
 public:
  Cleanup() = default;
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() {
    for (; !steps_.empty(); steps_.pop_back()) steps_.back()();
  }
  void add(std::function<void()> step) { steps_.push_back(std::move(step)); }

 private:
  std::vector<std::function<void()>> steps_;
};

struct Pipeline {
  VkPipeline handle = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkDescriptorSet set = VK_NULL_HANDLE;
  std::array<uint32_t, 2> workgroupSize{};
  std::map<std::string, uint32_t> pushOffsets;  // by member
  Cleanup cleanup;
};

class Canvas {
 public:
  Canvas(uint32_t width, uint32_t height);

  // The shader may have push constants, and storage buffers in set 0, which are all given the pixels.
  std::unique_ptr<Pipeline> makePipeline(const sheen::api::Output& spirv);
  void draw(const Pipeline& pipeline, uint32_t size, const std::map<std::string, uint32_t>& constants);
  const void* pixels() const { return pixels_; }

 private:
  void makeDevice();
  void makeBuffer(VkDeviceSize bytes);
  void bindPixels(Pipeline& pipeline, VkDescriptorSetLayout layout,
                  const std::vector<VkDescriptorSetLayoutBinding>& bindings);

  Cleanup cleanup_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  void* pixels_ = nullptr;
};
