#include "tests/run/execute.h"

#include <ctime>
#include <limits>

#include "tests/run/device_resource.h"
#include "tests/run/other_stages.h"

namespace sheen::test {
namespace {

using Use = Resource::Use;

const char* entryPointName(const Words& spirv) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpEntryPoint = 15;
  size_t at = kHeaderWords;
  while ((spirv.at(at) & 0xffff) != kOpEntryPoint) at += spirv[at] >> 16;
  return reinterpret_cast<const char*>(&spirv.at(at + 3));
}

void waitForEverything(VkCommandBuffer commands) {
  VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

class Execution {
 public:
  Execution(const Device& device, const Workload& workload, uint32_t repeats = 1)
      : device_(device),
        workload_(workload),
        repeats_(repeats),

        bindPoint_(workload.isCompute() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS) {
    for (const Resource& resource : workload.resources) resources_.emplace_back(scope_, resource);
    for (auto [id, bits] : workload.options.specialisation) {
      constantEntries_.push_back({id, uint32_t(constants_.size() * sizeof bits), sizeof bits});
      constants_.push_back(bits);
    }
    specialisation_ = {uint32_t(constants_.size()), constantEntries_.data(), constants_.size() * sizeof(uint32_t),
                       constants_.data()};
  }

  Outputs run(const Words& spirv) {
    beginCommands();
    for (const DeviceResource& resource : resources_) resource.recordUpload(commands_);
    waitForEverything(commands_);
    bindResources();
    workload_.isCompute() ? dispatch(spirv) : draw(spirv);
    waitForEverything(commands_);
    for (const DeviceResource& resource : resources_) resource.recordDownload(commands_);
    waitForEverything(commands_);
    require(vkEndCommandBuffer(commands_));
    submitCommands();

    Outputs outputs;
    for (const DeviceResource& resource : resources_) outputs.push_back(resource.words());
    return outputs;
  }

  void submitCommands() {
    VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    require(vkQueueSubmit(device_.queue, 1, &submission, VK_NULL_HANDLE));
    require(vkQueueWaitIdle(device_.queue));
  }

 private:
  void beginCommands() {
    VkCommandPool pool =
        scope_.make(vkCreateCommandPool, vkDestroyCommandPool,
                    {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device_.queueFamily});
    VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    require(vkAllocateCommandBuffers(device_.handle, &one, &commands_));
    VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require(vkBeginCommandBuffer(commands_, &begin));
  }

  std::vector<VkDescriptorSetLayout> makeSetLayouts() {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
    for (const Resource& resource : workload_.resources) {
      if (resource.use != Use::Descriptor) continue;
      if (resource.set >= device_.properties.limits.maxBoundDescriptorSets) throw CannotRun("too many descriptor sets");
      sets.resize(std::max<size_t>(sets.size(), resource.set + 1));
      if (resource.element == 0)
        sets[resource.set].push_back({resource.binding, resource.descriptor, 0, VK_SHADER_STAGE_ALL});
      ++sets[resource.set].back().descriptorCount;
    }
    std::vector<VkDescriptorSetLayout> layouts(sets.size());
    for (size_t set = 0; set < sets.size(); ++set) {
      layouts[set] = scope_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                  .bindingCount = uint32_t(sets[set].size()),
                                  .pBindings = sets[set].data()});
    }
    return layouts;
  }

  std::vector<VkDescriptorSet> makeSets(const std::vector<VkDescriptorSetLayout>& layouts) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const Resource& resource : workload_.resources) {
      if (resource.use == Use::Descriptor) sizes.push_back({resource.descriptor, 1});
    }
    auto count = uint32_t(layouts.size());
    VkDescriptorPool pool = scope_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                        {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                         .maxSets = count,
                                         .poolSizeCount = uint32_t(sizes.size()),
                                         .pPoolSizes = sizes.data()});
    VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, count,
                                           layouts.data()};
    std::vector<VkDescriptorSet> sets(count);
    require(vkAllocateDescriptorSets(device_.handle, &allocation, sets.data()));
    return sets;
  }

  void bindResources() {
    std::vector<VkDescriptorSetLayout> layouts = makeSetLayouts();
    std::vector<VkDescriptorSet> sets = makeSets(layouts);
    VkPushConstantRange pushed{VK_SHADER_STAGE_ALL, 0, device_.properties.limits.maxPushConstantsSize};
    layout_ = scope_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = uint32_t(layouts.size()),
                           .pSetLayouts = layouts.data(),
                           .pushConstantRangeCount = 1,
                           .pPushConstantRanges = &pushed});
    for (const DeviceResource& bound : resources_) {
      const Resource& resource = bound.resource;
      if (resource.use == Use::Descriptor) bound.writeDescriptor(device_.handle, sets[resource.set]);
      if (resource.use != Use::PushConstants) continue;
      size_t size = resource.words.size() * sizeof(uint32_t);
      if (size > pushed.size) throw CannotRun("too many push constants");
      vkCmdPushConstants(commands_, layout_, pushed.stageFlags, 0, size, resource.words.data());
    }
    vkCmdBindDescriptorSets(commands_, bindPoint_, layout_, 0, sets.size(), sets.data(), 0, nullptr);
  }

  VkPipelineShaderStageCreateInfo makeStage(spv::ExecutionModel stage, const Words& spirv) {
    VkShaderModule module = scope_.make(vkCreateShaderModule, vkDestroyShaderModule,
                                        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = spirv.size() * sizeof(uint32_t),
                                         .pCode = spirv.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = VkShaderStageFlagBits(1U << uint32_t(stage)),
            .module = module,
            .pName = entryPointName(spirv),
            .pSpecializationInfo = &specialisation_};
  }

  template <class Create, class Info>
  void bindNewPipeline(Create create, const Info& info) {
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (create(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline) != VK_SUCCESS)
      throw CannotRun("a module that the driver refuses");
    vkCmdBindPipeline(commands_, bindPoint_, scope_.own(pipeline, vkDestroyPipeline));
  }

  void dispatch(const Words& spirv) {
    bindNewPipeline(vkCreateComputePipelines,
                    VkComputePipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                .stage = makeStage(workload_.stage, spirv),
                                                .layout = layout_});
    auto [x, y, z] = workload_.options.workgroups;
    for (uint32_t i = 0; i < repeats_; ++i) vkCmdDispatch(commands_, x, y, z);
  }

  void draw(const Words& spirv) {
    constexpr VkRenderingAttachmentInfo kUnused{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
    std::vector<VkRenderingAttachmentInfo> colours;
    std::vector<VkFormat> formats;
    std::vector<VkPipelineColorBlendAttachmentState> masks;
    VkRenderingAttachmentInfo depth = kUnused;
    VkFormat depthFormat = VK_FORMAT_UNDEFINED;
    for (const DeviceResource& bound : resources_) {
      const Resource& resource = bound.resource;
      if (resource.use == Use::Attribute) {
        bound.bindAttribute(commands_);
      } else if (resource.use == Use::Depth) {
        depth = bound.attachment();
        depthFormat = resource.format;
      } else if (resource.use == Use::Colour) {
        if (resource.binding >= device_.properties.limits.maxColorAttachments) throw CannotRun("too many attachments");
        colours.resize(std::max<size_t>(colours.size(), resource.binding + 1), kUnused);
        formats.resize(colours.size());
        masks.resize(colours.size());
        colours[resource.binding] = bound.attachment();
        formats[resource.binding] = resource.format;
        masks[resource.binding].colorWriteMask = (1U << resource.writtenChannels) - 1;
      }
    }
    bindDrawingPipeline(spirv, formats, masks, depthFormat);
    VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                              .renderArea = kWholeImage,
                              .layerCount = 1,
                              .colorAttachmentCount = uint32_t(colours.size()),
                              .pColorAttachments = colours.data(),
                              .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands_, &rendering);
    Scene drawn = workload_.scene.value_or(Scene{workload_.isVertex() ? kImageSize : kQuadCorners, repeats_});
    vkCmdDraw(commands_, drawn.vertices, drawn.instances, 0, drawn.firstInstance);
    vkCmdEndRendering(commands_);
  }

  void bindDrawingPipeline(const Words& spirv, const std::vector<VkFormat>& formats,
                           const std::vector<VkPipelineColorBlendAttachmentState>& masks, VkFormat depthFormat) {
    auto count = uint32_t(formats.size());
    std::vector stages = {makeStage(workload_.stage, spirv)};
    for (const auto& [stage, module] : workload_.otherStages) stages.push_back(makeStage(stage, module));
    std::vector<VkVertexInputBindingDescription> buffers;
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const Resource& resource : workload_.resources) {
      if (resource.use != Use::Attribute) continue;
      buffers.push_back({resource.binding, 4 * sizeof(uint32_t)});
      attributes.push_back({resource.binding, resource.binding, resource.format});
    }
    VkPipelineRenderingCreateInfo attachments{
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, count, formats.data(), depthFormat};
    VkPipelineVertexInputStateCreateInfo vertices{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  .vertexBindingDescriptionCount = uint32_t(buffers.size()),
                                                  .pVertexBindingDescriptions = buffers.data(),
                                                  .vertexAttributeDescriptionCount = uint32_t(attributes.size()),
                                                  .pVertexAttributeDescriptions = attributes.data()};
    VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = workload_.isVertex() ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                    : workload_.scene    ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                                         : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkViewport viewport{0, 0, kImageSize, kImageSize, 0, 1};
    VkPipelineViewportStateCreateInfo viewports{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                .viewportCount = 1,
                                                .pViewports = &viewport,
                                                .scissorCount = 1,
                                                .pScissors = &kWholeImage};
    VkPipelineRasterizationStateCreateInfo rasteriser{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = workload_.scene ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                 .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = workload_.scene ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_ALWAYS};
    VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = count,
                                                 .pAttachments = masks.data()};
    bindNewPipeline(vkCreateGraphicsPipelines,
                    VkGraphicsPipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                 .pNext = &attachments,
                                                 .stageCount = uint32_t(stages.size()),
                                                 .pStages = stages.data(),
                                                 .pVertexInputState = &vertices,
                                                 .pInputAssemblyState = &assembly,
                                                 .pViewportState = &viewports,
                                                 .pRasterizationState = &rasteriser,
                                                 .pMultisampleState = &samples,
                                                 .pDepthStencilState = &depth,
                                                 .pColorBlendState = &blending,
                                                 .layout = layout_});
  }

  static constexpr VkRect2D kWholeImage = {{0, 0}, {kImageSize, kImageSize}};

  const Device& device_;
  ObjectScope scope_{device_};
  const Workload& workload_;
  uint32_t repeats_;

  VkPipelineBindPoint bindPoint_;
  std::vector<DeviceResource> resources_;
  std::vector<VkSpecializationMapEntry> constantEntries_;
  Words constants_;
  VkSpecializationInfo specialisation_{};
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
};

}  // namespace

Outputs execute(const Words& spirv, const Workload& workload) {
  return executeOn(Device::forThisThread(), spirv, workload);
}

Outputs executeOn(const Device& device, const Words& spirv, const Workload& workload) {
  return Execution(device, workload).run(spirv);
}

// Processor time, since a software driver shares its cores with whatever else runs.
double timeExecution(const Words& spirv, const Workload& workload, uint32_t repeats, uint32_t tries) {
  Execution execution(Device::forThisThread(), workload, repeats);
  execution.run(spirv);
  std::clock_t best = std::numeric_limits<std::clock_t>::max();
  while (tries-- > 0) {
    std::clock_t start = std::clock();
    execution.submitCommands();
    best = std::min(best, std::clock() - start);
  }
  return double(best) / CLOCKS_PER_SEC;
}

}  // namespace sheen::test
