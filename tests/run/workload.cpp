#include "tests/run/workload.h"

#include <fmt/core.h>

#include <bit>
#include <random>
#include <set>
#include <spirv_cross/spirv_cross.hpp>

#include "tests/run/other_stages.h"

namespace sheen::test {
namespace {

namespace khr = ::spv;
using spirv_cross::SPIRType;
using Variable = spirv_cross::Resource;

constexpr uint32_t kMipLevels = 3;

// A driver may crash on a capability that it lacks, or on an address that is made up.
bool isRunnable(khr::Capability capability) {
  using enum khr::Capability;
  constexpr khr::Capability kRunnable[] = {CapabilityMatrix,
                                           CapabilityShader,
                                           CapabilityFloat64,
                                           CapabilityInt64,
                                           CapabilityInt16,
                                           CapabilityInt8,
                                           CapabilityStorageBuffer16BitAccess,
                                           CapabilityUniformAndStorageBuffer16BitAccess,
                                           CapabilityStorageBuffer8BitAccess,
                                           CapabilityUniformAndStorageBuffer8BitAccess,
                                           CapabilityStoragePushConstant16,
                                           CapabilityStoragePushConstant8,
                                           CapabilityDrawParameters,
                                           CapabilityImageGatherExtended,
                                           CapabilityImageCubeArray,
                                           CapabilitySampleRateShading,
                                           CapabilitySampled1D,
                                           CapabilityImage1D,
                                           CapabilitySampledCubeArray,
                                           CapabilitySampledBuffer,
                                           CapabilityImageBuffer,
                                           CapabilityImageQuery,
                                           CapabilityDerivativeControl,
                                           CapabilityInterpolationFunction,
                                           CapabilityStorageImageExtendedFormats,
                                           CapabilityStorageImageWriteWithoutFormat,
                                           CapabilityGroupNonUniform,
                                           CapabilityGroupNonUniformVote,
                                           CapabilityGroupNonUniformArithmetic,
                                           CapabilityGroupNonUniformBallot,
                                           CapabilityDemoteToHelperInvocation};
  return std::find(std::begin(kRunnable), std::end(kRunnable), capability) != std::end(kRunnable);
}

Scalar scalarOf(SPIRType::BaseType type) {
  switch (type) {
    case SPIRType::Float: return Scalar::Float;
    case SPIRType::Int: return Scalar::Int;
    case SPIRType::UInt: return Scalar::Uint;
    default: throw CannotRun("texels that are not of 32 bits");
  }
}

VkFormat formatOf(Scalar scalar, uint32_t channels) {
  constexpr VkFormat kOne[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_SINT, VK_FORMAT_R32_UINT};
  constexpr VkFormat kFour[] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SINT,
                                VK_FORMAT_R32G32B32A32_UINT};
  return (channels == 1 ? kOne : kFour)[size_t(scalar)];
}

uint32_t channelsOf(khr::ImageFormat format) {
  using enum khr::ImageFormat;
  switch (format) {
    case ImageFormatR32f:
    case ImageFormatR32i:
    case ImageFormatR32ui: return 1;
    case ImageFormatUnknown:
    case ImageFormatRgba32f:
    case ImageFormatRgba32i:
    case ImageFormatRgba32ui: return 4;
    default: throw CannotRun("a storage format other than r32 and rgba32");
  }
}

ImageShape shapeOf(const SPIRType::ImageType& image) {
  if (image.ms) throw CannotRun("a multisampled image");
  uint32_t layers = image.arrayed ? 3 : 1;
  uint32_t levels = image.sampled == 2 ? 1 : kMipLevels;
  switch (image.dim) {
    case khr::Dim1D:
      return {image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D, {kImageSize, 1, 1}, layers, levels};
    case khr::Dim2D:
      return {image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
              {kImageSize, kImageSize, 1},
              layers,
              levels};
    case khr::Dim3D: return {VK_IMAGE_VIEW_TYPE_3D, {16, 8, 4}, 1, levels};
    case khr::DimCube:
      return {image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE, {8, 8, 1}, 6 * layers, levels};
    default: throw CannotRun("a rectangle texture");
  }
}

// It derives from the compiler for the analysis that tells shadow samplers from others.
class WorkloadMaker : spirv_cross::Compiler {
 public:
  WorkloadMaker(const Words& spirv, const WorkloadOptions& options) : Compiler(spirv), workload_{options} {}

  Workload make() {
    workload_.stage = spv::ExecutionModel(get_execution_model());
    bool isFragment = workload_.stage == spv::ExecutionModel::Fragment;
    if (!isFragment && !workload_.isVertex() && !workload_.isCompute()) throw CannotRun("this stage");
    for (khr::Capability capability : get_declared_capabilities()) {
      bool isDistance = capability == khr::CapabilityClipDistance || capability == khr::CapabilityCullDistance;
      if (isDistance ? !workload_.isVertex() : !isRunnable(capability))
        throw CannotRun("a capability beyond the runner's");
    }
    update_active_builtins();
    analyze_image_and_sampler_usage();

    spirv_cross::ShaderResources all = get_shader_resources();
    for (const Variable& v : all.uniform_buffers) addDescriptors(v, block(v, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER));
    for (const Variable& v : all.storage_buffers) addDescriptors(v, block(v, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER));
    for (const Variable& v : all.sampled_images)
      addDescriptors(v, texture(v, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER));
    for (const Variable& v : all.separate_images) addDescriptors(v, texture(v, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE));
    for (const Variable& v : all.storage_images) addDescriptors(v, texture(v, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE));
    for (const Variable& v : all.separate_samplers) {
      addDescriptors(v, {.name = v.name, .descriptor = VK_DESCRIPTOR_TYPE_SAMPLER, .compares = compares(v)});
    }
    for (const Variable& v : all.push_constant_buffers) {
      Resource constants = block(v, VK_DESCRIPTOR_TYPE_MAX_ENUM);
      constants.use = Resource::Use::PushConstants;
      add(constants);
    }
    if (isFragment) addFragmentInterface(all);
    if (workload_.isVertex()) addVertexInterface(all);
    return workload_;
  }

 private:
  bool compares(const Variable& variable) const { return comparison_ids.count(variable.id) > 0; }

  uint32_t outerLength(const SPIRType& array) const {
    uint32_t size = array.array.back();
    if (array.array_size_literal.back()) return size;
    return evaluate_constant_u32(size);
  }

  // The distributions of <random> differ between libraries; the engine does not.
  uint32_t draw(bool isFloat) {
    auto [lowFloat, highFloat] = workload_.options.floats;
    auto [low, high] = workload_.options.integers;
    if (isFloat) return std::bit_cast<uint32_t>(lowFloat + (highFloat - lowFloat) * float(random_() >> 8) * 0x1p-24F);
    return uint32_t(low + int64_t(random_() % uint64_t(int64_t(high) - low + 1)));
  }

  void add(Resource resource) {
    for (bool isFloat : resource.isFloat) resource.words.push_back(draw(isFloat));
    if (resource.format == VK_FORMAT_D32_SFLOAT) {
      for (uint32_t& word : resource.words) word = std::bit_cast<uint32_t>(float(random_() % 1024) / 1024);
    }
    workload_.resources.push_back(std::move(resource));
  }

  void addDescriptors(const Variable& variable, Resource resource) {
    resource.set = get_decoration(variable.id, khr::DecorationDescriptorSet);
    resource.binding = get_decoration(variable.id, khr::DecorationBinding);
    for (const Resource& other : workload_.resources) {
      if (other.set == resource.set && other.binding == resource.binding)
        throw CannotRun("two resources on one binding");
    }
    const SPIRType& type = get_type(variable.type_id);
    uint32_t count = type.array.empty() ? 1 : outerLength(type);
    if (type.array.size() > 1 || count == 0 || count > 8) throw CannotRun("a large or nested array of descriptors");
    for (; resource.element < count; ++resource.element) add(resource);
  }

  // Marks the 32-bit floats of a value at `offset`. All else, padding too, is seeded and compared as integers.
  void markFloats(Resource& block, uint32_t typeId, size_t offset, uint32_t matrixStride, bool isRowMajor) {
    std::vector<bool>& isFloat = block.isFloat;
    const SPIRType& type = get_type(typeId);
    if (!type.array.empty()) {
      size_t stride = get_decoration(typeId, khr::DecorationArrayStride);
      uint32_t length = outerLength(type) == 0 ? kRuntimeArrayLength : outerLength(type);
      if (length * stride > 1U << 24) throw CannotRun("a buffer of more than 16 MiB");
      for (uint32_t i = 0; i < length; ++i)
        markFloats(block, type.parent_type, offset + i * stride, matrixStride, isRowMajor);
      isFloat.resize(std::max(isFloat.size(), (offset + length * stride) / 4));
    } else if (type.basetype == SPIRType::Struct) {
      for (uint32_t i = 0; i < type.member_types.size(); ++i) {
        bool holdsMatrices = has_member_decoration(type.self, i, khr::DecorationMatrixStride);
        markFloats(block, type.member_types[i], offset + type_struct_member_offset(type, i),
                   holdsMatrices ? type_struct_member_matrix_stride(type, i) : 0,
                   has_member_decoration(type.self, i, khr::DecorationRowMajor));
      }
    } else {
      size_t size = type.width / 8;
      auto [columnStride, rowStride] =
          isRowMajor ? std::array<size_t, 2>{size, matrixStride} : std::array<size_t, 2>{matrixStride, size};
      for (uint32_t i = 0; i < type.columns * type.vecsize; ++i) {
        size_t at = offset + i / type.vecsize * columnStride + i % type.vecsize * rowStride;
        isFloat.resize(std::max(isFloat.size(), (at + size + 3) / 4));
        isFloat[at / 4] = type.basetype == SPIRType::Float;
        block.isMember.resize(isFloat.size());
        block.isMember[at / 4] = block.isMember[(at + size - 1) / 4] = true;
      }
    }
  }

  Resource block(const Variable& variable, VkDescriptorType descriptor) {
    Resource resource{.name = variable.name, .descriptor = descriptor};
    markFloats(resource, variable.base_type_id, 0, 0, false);
    resource.isFloat.resize(std::max<size_t>((resource.isFloat.size() + 3) / 4 * 4, 4));
    resource.isMember.resize(resource.isFloat.size());
    return resource;
  }

  static void setTexels(Resource& resource, Scalar scalar, uint32_t channels) {
    bool isDepth = resource.compares || resource.use == Resource::Use::Depth;
    resource.channels = isDepth ? 1 : channels;
    resource.format = isDepth ? VK_FORMAT_D32_SFLOAT : formatOf(scalar, channels);
    size_t texels = resource.image ? 0 : kRuntimeArrayLength;
    for (uint32_t level = 0; resource.image && level < resource.image->levels; ++level)
      texels += resource.image->texelsOf(level);
    resource.isFloat.assign(texels * resource.channels, scalar == Scalar::Float);
  }

  Resource texture(const Variable& variable, VkDescriptorType descriptor) const {
    const SPIRType::ImageType& image = get_type(variable.type_id).image;
    Resource resource{.name = variable.name, .descriptor = descriptor, .compares = compares(variable)};
    if (image.dim != khr::DimBuffer) {
      resource.image = shapeOf(image);
    } else {
      resource.descriptor =
          image.sampled == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    }
    setTexels(resource, scalarOf(get_type(image.type).basetype), image.sampled == 2 ? channelsOf(image.format) : 4);
    return resource;
  }

  // Adds a varying for each location that a value of the type takes. Gives the next location.
  uint32_t addVaryings(const SPIRType& type, uint32_t location, uint32_t component, std::vector<Varying>& varyings) {
    if (!type.array.empty()) {
      for (uint32_t i = 0; i < outerLength(type); ++i)
        location = addVaryings(get_type(type.parent_type), location, component, varyings);
    } else if (type.basetype == SPIRType::Struct) {
      for (uint32_t i = 0; i < type.member_types.size(); ++i) {
        if (has_member_decoration(type.self, i, khr::DecorationLocation)) {
          location = get_member_decoration(type.self, i, khr::DecorationLocation);
        }
        if (!has_decoration(type.self, khr::DecorationBlock) &&
            has_member_decoration(type.self, i, khr::DecorationNoPerspective))
          throw CannotRun("noperspective in a struct that is no block, where lavapipe ignores it");
        location = addVaryings(get_type(type.member_types[i]), location,
                               get_member_decoration(type.self, i, khr::DecorationComponent), varyings);
      }
    } else {
      if (type.width != 32) throw CannotRun("a varying that is not of 32 bits");
      if (location + type.columns > kFacingLocation) throw CannotRun("too many locations");
      for (uint32_t column = 0; column < type.columns; ++column)
        varyings.push_back({location++, component, type.vecsize, scalarOf(type.basetype)});
    }
    return location;
  }

  std::vector<Varying> varyingsOf(const spirv_cross::SmallVector<Variable>& variables) {
    std::vector<Varying> varyings;
    for (const Variable& variable : variables) {
      if (get_decoration(variable.id, khr::DecorationIndex) != 0) throw CannotRun("dual-source blending");
      addVaryings(get_type(get_pointee_type_id(variable.type_id)), get_decoration(variable.id, khr::DecorationLocation),
                  get_decoration(variable.id, khr::DecorationComponent), varyings);
    }
    return varyings;
  }

  void addFragmentInterface(const spirv_cross::ShaderResources& all) {
    for (const Varying& output : varyingsOf(all.stage_outputs)) {
      if (output.component != 0) throw CannotRun("outputs that share a location");
      Resource colour{.name = fmt::format("colour {}", output.location),
                      .use = Resource::Use::Colour,
                      .binding = output.location,
                      .image = ImageShape{},
                      .writtenChannels = output.count};
      setTexels(colour, output.scalar, 4);
      add(colour);
    }
    if (has_active_builtin(khr::BuiltInFragDepth, khr::StorageClassOutput)) {
      Resource depth{.name = "depth", .use = Resource::Use::Depth, .image = ImageShape{}};
      setTexels(depth, Scalar::Float, 1);
      add(depth);
    }
    std::vector<Varying> inputs = varyingsOf(all.stage_inputs);
    Words bits;
    for (const Varying& input : inputs)
      std::generate_n(std::back_inserter(bits), 4 * kQuadCorners, [&] { return draw(input.scalar == Scalar::Float); });
    workload_.otherStages[spv::ExecutionModel::Vertex] = quadVertexShader(inputs, bits);
  }

  void addVertexInterface(const spirv_cross::ShaderResources& all) {
    std::set<uint32_t> locations;
    for (const Varying& input : varyingsOf(all.stage_inputs)) {
      if (!locations.insert(input.location).second) continue;
      add({.name = fmt::format("attribute {}", input.location),
           .use = Resource::Use::Attribute,
           .binding = input.location,
           .format = formatOf(input.scalar, 4),
           .isFloat = std::vector(4 * kImageSize, input.scalar == Scalar::Float)});
    }
    std::vector<Varying> outputs = varyingsOf(all.stage_outputs);
    if (has_active_builtin(khr::BuiltInPosition, khr::StorageClassOutput)) outputs.push_back({kPositionLocation});
    Resource plot{.name = "outputs", .use = Resource::Use::Colour, .image = ImageShape{}};
    setTexels(plot, Scalar::Uint, 4);
    plot.words.resize(plot.isFloat.size());
    plot.isMember.resize(plot.isFloat.size());
    for (const Varying& output : outputs) {
      for (uint32_t i = 0; i < kImageSize * output.count; ++i) {
        size_t at = (output.location * kImageSize + i / output.count) * 4 + output.component + i % output.count;
        plot.isMember[at] = true;
        plot.isFloat[at] = output.scalar == Scalar::Float;
      }
    }
    workload_.resources.push_back(std::move(plot));
    workload_.otherStages = {{spv::ExecutionModel::Geometry, plottingGeometryShader(outputs)},
                             {spv::ExecutionModel::Fragment, plottingFragmentShader()}};
  }

  Workload workload_;
  std::mt19937 random_;
};

}  // namespace

Workload makeWorkload(const Words& spirv, const WorkloadOptions& options) {
  try {
    return WorkloadMaker(spirv, options).make();
  } catch (const spirv_cross::CompilerError&) {
    throw CannotRun("a module that SPIRV-Cross cannot reflect");
  }
}

}  // namespace sheen::test
