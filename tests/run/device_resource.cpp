#include "tests/run/device_resource.h"

#include <algorithm>

namespace sheen::test {
namespace {

VkDeviceMemory allocate(ObjectScope& scope, const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  return scope.make(vkAllocateMemory, vkFreeMemory,
                    {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                     .allocationSize = needs.size,
                     .memoryTypeIndex = scope.device.memoryType(needs.memoryTypeBits, flags)});
}

VkImageType imageTypeOf(VkImageViewType view) {
  if (view == VK_IMAGE_VIEW_TYPE_1D || view == VK_IMAGE_VIEW_TYPE_1D_ARRAY) return VK_IMAGE_TYPE_1D;
  return view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

VkImageUsageFlags imageUsageOf(const Resource& resource) {
  if (resource.use == Resource::Use::Colour) return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  if (resource.use == Resource::Use::Depth) return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  return resource.isWritable() ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
}

}  // namespace

DeviceResource::DeviceResource(ObjectScope& scope, const Resource& resource) : resource(resource) {
  if (!resource.words.empty()) makeBuffer(scope);
  if (resource.image) makeImage(scope, *resource.image);
  if (resource.descriptor == VK_DESCRIPTOR_TYPE_SAMPLER ||
      resource.descriptor == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
    makeSampler(scope);
  }
}

void DeviceResource::makeBuffer(ObjectScope& scope) {
  VkDevice device = scope.device.handle;
  constexpr VkBufferUsageFlags kEveryUse = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                           VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  buffer_ = scope.make(vkCreateBuffer, vkDestroyBuffer,
                       {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                        .size = resource.words.size() * sizeof(uint32_t),
                        .usage = kEveryUse});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer_, &needs);
  VkDeviceMemory memory =
      allocate(scope, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  require(vkBindBufferMemory(device, buffer_, memory, 0));
  require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped_)));
  std::copy(resource.words.begin(), resource.words.end(), mapped_);

  if (resource.image || resource.format == VK_FORMAT_UNDEFINED) return;
  bufferView_ = scope.make(vkCreateBufferView, vkDestroyBufferView,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                            .buffer = buffer_,
                            .format = resource.format,
                            .range = VK_WHOLE_SIZE});
}

void DeviceResource::makeImage(ObjectScope& scope, const ImageShape& shape) {
  bool isCube = shape.type == VK_IMAGE_VIEW_TYPE_CUBE || shape.type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  image_ =
      scope.make(vkCreateImage, vkDestroyImage,
                 {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                  .flags = isCube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
                  .imageType = imageTypeOf(shape.type),
                  .format = resource.format,
                  .extent = shape.extent,
                  .mipLevels = shape.levels,
                  .arrayLayers = shape.layers,
                  .samples = VK_SAMPLE_COUNT_1_BIT,
                  .usage = imageUsageOf(resource) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(scope.device.handle, image_, &needs);
  require(vkBindImageMemory(scope.device.handle, image_, allocate(scope, needs, 0), 0));

  VkImageAspectFlags aspect =
      resource.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  wholeImage_ = {aspect, 0, shape.levels, 0, shape.layers};
  imageView_ = scope.make(vkCreateImageView, vkDestroyImageView,
                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           .image = image_,
                           .viewType = shape.type,
                           .format = resource.format,
                           .subresourceRange = wholeImage_});
  VkDeviceSize offset = 0;
  for (uint32_t level = 0; level < shape.levels; ++level) {
    levelCopies_.push_back({.bufferOffset = offset,
                            .imageSubresource = {aspect, level, 0, shape.layers},
                            .imageExtent = shape.extentOf(level)});
    offset += sizeof(uint32_t) * resource.channels * shape.texelsOf(level);
  }
}

// Filtering is smooth, so that a last-bit change in a coordinate cannot pick another texel.
void DeviceResource::makeSampler(ObjectScope& scope) {
  bool filters = resource.isFloat.empty() || resource.isFloat[0];
  VkFilter filter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  sampler_ = scope.make(vkCreateSampler, vkDestroySampler,
                        {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                         .magFilter = filter,
                         .minFilter = filter,
                         .mipmapMode = filters ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                         .compareEnable = VkBool32(resource.compares),
                         .compareOp = VK_COMPARE_OP_LESS,
                         .maxLod = VK_LOD_CLAMP_NONE});
}

void DeviceResource::recordUpload(VkCommandBuffer commands) const {
  if (!resource.image) return;
  VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                 .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                 .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                 .image = image_,
                                 .subresourceRange = wholeImage_};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &toGeneral);
  vkCmdCopyBufferToImage(commands, buffer_, image_, VK_IMAGE_LAYOUT_GENERAL, levelCopies_.size(), levelCopies_.data());
}

void DeviceResource::recordDownload(VkCommandBuffer commands) const {
  if (!resource.image || !resource.isWritable()) return;
  vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, buffer_, levelCopies_.size(), levelCopies_.data());
}

// Vulkan reads whichever of the three the descriptor's type calls for.
void DeviceResource::writeDescriptor(VkDevice device, VkDescriptorSet set) const {
  VkDescriptorImageInfo image{sampler_, imageView_, VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer{buffer_, 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                             .dstSet = set,
                             .dstBinding = resource.binding,
                             .dstArrayElement = resource.element,
                             .descriptorCount = 1,
                             .descriptorType = resource.descriptor,
                             .pImageInfo = &image,
                             .pBufferInfo = &buffer,
                             .pTexelBufferView = &bufferView_};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void DeviceResource::bindAttribute(VkCommandBuffer commands) const {
  VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands, resource.binding, 1, &buffer_, &offset);
}

VkRenderingAttachmentInfo DeviceResource::attachment() const {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = imageView_,
          .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
          .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
}

}  // namespace sheen::test
