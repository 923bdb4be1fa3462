#include "canvas.h"

#include <stdexcept>

namespace {

void require(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

template <class Info, class Handle>
Handle make(Cleanup& owner, VkDevice device,
            VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const std::type_identity_t<Info>& info) {
  Handle handle = VK_NULL_HANDLE;
  require(create(device, &info, nullptr, &handle));
  owner.add([=] { destroy(device, handle, nullptr); });
  return handle;
}

}  // namespace

Canvas::Canvas(uint32_t width, uint32_t height) {
  makeDevice();
  makeBuffer(VkDeviceSize{4} * width * height);
}

// The first queue of the first device, which can compute on every desktop driver.
void Canvas::makeDevice() {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  require(vkCreateInstance(&instanceInfo, nullptr, &instance));
  cleanup_.add([=] { vkDestroyInstance(instance, nullptr); });
  uint32_t count = 1;
  require(vkEnumeratePhysicalDevices(instance, &count, &physical_));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");

  float priority = 1;
  VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo deviceInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  require(vkCreateDevice(physical_, &deviceInfo, nullptr, &device_));
  cleanup_.add([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, 0, 0, &queue_);

  VkCommandPool pool = make(
      cleanup_, device_, vkCreateCommandPool, vkDestroyCommandPool,
      {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
  VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  require(vkAllocateCommandBuffers(device_, &one, &commands_));
}

void Canvas::makeBuffer(VkDeviceSize bytes) {
  buffer_ =
      make(cleanup_, device_, vkCreateBuffer, vkDestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer_, &needs);
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0;  // Vulkan promises that there is one
  while ((needs.memoryTypeBits >> type & 1) == 0 || (offered.memoryTypes[type].propertyFlags & kMappable) != kMappable)
    ++type;
  VkDeviceMemory memory = make(cleanup_, device_, vkAllocateMemory, vkFreeMemory,
                               {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  require(vkBindBufferMemory(device_, buffer_, memory, 0));
  require(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &pixels_));
}

std::unique_ptr<Pipeline> Canvas::makePipeline(const sheen::api::Output& spirv) {
  const sheen_reflection& reflection = *spirv->reflection;
  auto pipeline = std::make_unique<Pipeline>();
  pipeline->workgroupSize = {reflection.entry_points[0].workgroup_size[0],
                             reflection.entry_points[0].workgroup_size[1]};
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  for (const sheen_resource& resource : std::span(reflection.resources, reflection.resource_count)) {
    if (resource.descriptor_type == SHEEN_PUSH_CONSTANTS) {
      pushed.size = resource.type->size;
      for (const sheen_member& member : std::span(resource.type->members, resource.type->member_count))
        pipeline->pushOffsets[member.name] = member.offset;
    } else if (resource.descriptor_type == SHEEN_STORAGE_BUFFER && resource.set == 0 && resource.count == 1) {
      bindings.push_back(
          {resource.binding, VkDescriptorType(resource.descriptor_type), 1, VK_SHADER_STAGE_COMPUTE_BIT});
    } else {
      throw std::runtime_error(std::string("this renderer has nothing to bind to ") + resource.name);
    }
  }

  Cleanup& owner = pipeline->cleanup;
  VkDescriptorSetLayout setLayout = make(owner, device_, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = uint32_t(bindings.size()),
                                          .pBindings = bindings.data()});
  pipeline->layout = make(owner, device_, vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &pushed});
  bindPixels(*pipeline, setLayout, bindings);

  VkShaderModule module = make(
      owner, device_, vkCreateShaderModule, vkDestroyShaderModule,
      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv->size, .pCode = spirv.words().data()});
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                             VK_SHADER_STAGE_COMPUTE_BIT, module, reflection.entry_name},
                                   .layout = pipeline->layout};
  require(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline->handle));
  owner.add([device = device_, handle = pipeline->handle] { vkDestroyPipeline(device, handle, nullptr); });
  return pipeline;
}

void Canvas::bindPixels(Pipeline& pipeline, VkDescriptorSetLayout layout,
                        const std::vector<VkDescriptorSetLayoutBinding>& bindings) {
  VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, uint32_t(bindings.size()) + 1};
  VkDescriptorPool pool = make(pipeline.cleanup, device_, vkCreateDescriptorPool, vkDestroyDescriptorPool,
                               {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room});
  VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout};
  require(vkAllocateDescriptorSets(device_, &allocation, &pipeline.set));
  VkDescriptorBufferInfo whole{buffer_, 0, VK_WHOLE_SIZE};
  for (const VkDescriptorSetLayoutBinding& binding : bindings) {
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               nullptr,
                               pipeline.set,
                               binding.binding,
                               0,
                               1,
                               binding.descriptorType,
                               nullptr,
                               &whole};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
}

void Canvas::draw(const Pipeline& pipeline, uint32_t size, const std::map<std::string, uint32_t>& constants) {
  VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  require(vkBeginCommandBuffer(commands_, &begin));
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
  vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1, &pipeline.set, 0, nullptr);
  for (const auto& [name, offset] : pipeline.pushOffsets) {
    uint32_t value = constants.contains(name) ? constants.at(name) : 0;
    vkCmdPushConstants(commands_, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, offset, sizeof value, &value);
  }
  vkCmdDispatch(commands_, size / pipeline.workgroupSize[0], size / pipeline.workgroupSize[1], 1);
  VkMemoryBarrier toHost{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                         VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0,
                       nullptr, 0, nullptr);
  require(vkEndCommandBuffer(commands_));
  VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  require(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE));
  require(vkQueueWaitIdle(queue_));
}
