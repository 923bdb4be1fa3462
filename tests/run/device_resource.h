#pragma once

#include "tests/run/device.h"
#include "tests/run/workload.h"

namespace sheen::test {

// One resource of a workload, on the device. Its words live in a mapped buffer; an image is copied from there before
// the run and back after it, and stays in the general layout.
class DeviceResource {
 public:
  DeviceResource(ObjectScope& scope, const Resource& resource);

  void recordUpload(VkCommandBuffer commands) const;
  void recordDownload(VkCommandBuffer commands) const;
  void writeDescriptor(VkDevice device, VkDescriptorSet set) const;
  VkRenderingAttachmentInfo attachment() const;
  void bindAttribute(VkCommandBuffer commands) const;
  Words words() const { return {mapped_, mapped_ + resource.words.size()}; }

  const Resource& resource;

 private:
  void makeBuffer(ObjectScope& scope);
  void makeImage(ObjectScope& scope, const ImageShape& shape);
  void makeSampler(ObjectScope& scope);

  uint32_t* mapped_ = nullptr;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkBufferView bufferView_ = VK_NULL_HANDLE;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageView imageView_ = VK_NULL_HANDLE;
  VkSampler sampler_ = VK_NULL_HANDLE;
  VkImageSubresourceRange wholeImage_{};
  std::vector<VkBufferImageCopy> levelCopies_;
};

}  // namespace sheen::test
