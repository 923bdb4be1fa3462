// What some dialect of GLSL lacks, or has only by extension.
#pragma once

#include <cstdint>
#include <string_view>

namespace sheen::glsl {

struct Support {
  uint32_t core = 0;  // the first version that has it built in, if any does
  std::string_view extension;
  uint32_t extends = 0;        // the first version that the extension is used with
  bool isRare = false;         // many drivers lack the extension, so it is used only on request
  bool isRareInWebGl = false;  // the same, but only in ES 300
};

struct Feature {
  std::string_view name;
  Support desktop;
  Support es;
  std::string_view vulkanExtension;
};

namespace feature {

constexpr Support kNever;
constexpr Support since(uint32_t version) { return {version}; }
constexpr Support extension(std::string_view name, uint32_t from) { return {0, name, from}; }
constexpr Support rare(std::string_view name, uint32_t from) { return {0, name, from, true}; }
constexpr Support rareInWebGl(std::string_view name) { return {0, name, 300, false, true}; }
// Part of ES 3.2, and of the extension pack that most ES 3.1 devices have.
constexpr Support es32(std::string_view name) { return {320, name, 310}; }

constexpr Feature vulkanOnly(std::string_view name, std::string_view extension) {
  return {name, kNever, kNever, extension};
}
constexpr Feature onDesktop(std::string_view name, std::string_view id, uint32_t from) {
  return {name, extension(id, from), kNever, id};
}
constexpr Feature rareOnDesktop(std::string_view name, std::string_view id, uint32_t from) {
  return {name, rare(id, from), kNever, id};
}
constexpr Feature subgroups(std::string_view id) { return {"a subgroup operation", rare(id, 430), rare(id, 310), id}; }

// clang-format off
// Stages
inline constexpr Feature
    kCompute{"a compute shader", since(430), since(310)},
    kGeometry{"a geometry shader", since(330), es32("GL_EXT_geometry_shader")},
    kTessellation{"a tessellation shader", since(400), es32("GL_EXT_tessellation_shader")},
    kMesh = vulkanOnly("mesh shading", "GL_EXT_mesh_shader"),
    kRayTracing = vulkanOnly("ray tracing", "GL_EXT_ray_tracing"),
    kRayTracingNv = vulkanOnly("ray tracing", "GL_NV_ray_tracing"),
    kRayQuery = vulkanOnly("a ray query", "GL_EXT_ray_query"),
    kRayCullMask = vulkanOnly("a ray's cull mask", "GL_EXT_ray_cull_mask"),
    kRayPositionFetch = vulkanOnly("a hit triangle's positions", "GL_EXT_ray_tracing_position_fetch"),
    kGeometryInvocations{"an instanced geometry shader", since(400), es32("GL_EXT_geometry_shader")},
    kStreams{"a vertex stream", since(400)},
    kTransformFeedback{"a transform feedback layout", since(440)},
    kEarlyTests{"early fragment tests", since(420), since(310)},
    kConservativeDepth{"conservative depth", since(420)},
    kPostDepthCoverage = onDesktop("post-depth coverage", "GL_ARB_post_depth_coverage", 420),
    kInterlock = rareOnDesktop("a fragment interlock", "GL_ARB_fragment_shader_interlock", 420),
    kComputeDerivatives = rareOnDesktop("a derivative in a compute shader", "GL_NV_compute_shader_derivatives", 450),
    kDemote = rareOnDesktop("demotion in a shader that writes memory", "GL_EXT_demote_to_helper_invocation", 330);

// Inputs and outputs
inline constexpr Feature
    kVaryingLocations{"a varying's location", since(410), since(310)},
    kVaryingBlocks{"a block of varyings", since(330), es32("GL_EXT_shader_io_blocks")},
    kNestedVaryings{"a varying that is an array of arrays", since(330)},
    kComponent{"a varying that starts at a later component", since(440)},
    kDualSource{"dual-source blending", since(330), rareInWebGl("GL_EXT_blend_func_extended")},
    kNoPerspective{"noperspective interpolation", since(330), extension("GL_NV_shader_noperspective_interpolation", 300)},
    kSampleInterpolation{"interpolation at a sample or offset", since(400), {320, "GL_OES_shader_multisample_interpolation", 300}},
    kSampleVariables{"a per-sample built-in", since(400), {320, "GL_OES_sample_variables", 300}},
    kDoubleAttributes{"a 64-bit vertex input", since(410)},
    kClipDistance{"a clip distance", since(330), extension("GL_EXT_clip_cull_distance", 300)},
    kCullDistance{"a cull distance", since(450), extension("GL_EXT_clip_cull_distance", 300)},
    kGeometryPointSize{"point size in a geometry shader", since(330), extension("GL_EXT_geometry_point_size", 310)},
    kTessellationPointSize{"point size in a tessellation shader", since(400), extension("GL_EXT_tessellation_point_size", 310)},
    kPrimitiveId{"the primitive's index", since(330), es32("GL_EXT_geometry_shader")},
    kLayerInput{"the layer as an input", since(430), es32("GL_EXT_geometry_shader")},
    kViewportInput{"the viewport index as an input", since(430), extension("GL_OES_viewport_array", 320)},
    kViewportOutput{"the viewport index", since(410), extension("GL_OES_viewport_array", 320)},
    kEarlyLayer = onDesktop("a layer or viewport index before the geometry stage", "GL_ARB_shader_viewport_layer_array", 410),
    kDrawParameters{"a draw parameter", since(460)},
    kHelperInvocation{"gl_HelperInvocation", since(450), since(310)},
    kStencilExport = onDesktop("stencil export", "GL_ARB_shader_stencil_export", 330),
    kMultiview = vulkanOnly("multiview", "GL_EXT_multiview"),
    kDeviceGroup = vulkanOnly("the device index", "GL_EXT_device_group"),
    kFullyCovered = rareOnDesktop("inner coverage", "GL_NV_conservative_raster_underestimation", 430),
    kBarycentrics = rareOnDesktop("barycentric interpolation", "GL_EXT_fragment_shader_barycentric", 450),
    kShadingRate = vulkanOnly("a shading rate", "GL_EXT_fragment_shading_rate"),
    kFragmentDensity = vulkanOnly("fragment density", "GL_EXT_fragment_invocation_density");

// Types and operations
inline constexpr Feature
    kDouble{"a 64-bit float", since(400)},
    kInt64{"a 64-bit integer", extension("GL_ARB_gpu_shader_int64", 400), kNever, "GL_EXT_shader_explicit_arithmetic_types_int64"},
    kFloat16 = vulkanOnly("a 16-bit float", "GL_EXT_shader_explicit_arithmetic_types_float16"),
    kInt16 = vulkanOnly("a 16-bit integer", "GL_EXT_shader_explicit_arithmetic_types_int16"),
    kInt8 = vulkanOnly("an 8-bit integer", "GL_EXT_shader_explicit_arithmetic_types_int8"),
    kStorage16 = vulkanOnly("16-bit storage", "GL_EXT_shader_16bit_storage"),
    kStorage8 = vulkanOnly("8-bit storage", "GL_EXT_shader_8bit_storage"),
    kRegrouping = vulkanOnly("a bit cast between widths", "GL_EXT_shader_explicit_arithmetic_types"),
    kArraysOfArrays{"an array of arrays", since(430), since(310)},
    kPrecise{"precise arithmetic", since(400), es32("GL_EXT_gpu_shader5")},
    kIntegerMix{"mix() of integers", since(450), since(310)},
    kBitFunctions{"a bit-field, bit-count or carry operation", since(400), since(310)},
    kExponentFunctions{"frexp or ldexp", since(400), since(310)},
    kPackHalf{"packing as halves or 16-bit snorm", since(420), since(300)},
    kPackUnorm16{"packing as 16-bit unorm", since(400), since(300)},
    kPackBytes{"packing as bytes", since(400), since(310)},
    kDerivativeControl{"a fine or coarse derivative", since(450)},
    kEndlessLoops{"a loop that neither breaks nor returns", since(330), since(310)},  // WebGL refuses one
    kLoopHints = vulkanOnly("a control-flow hint", "GL_EXT_control_flow_attributes"),
    kFileNames = vulkanOnly("a file name in #line", "GL_GOOGLE_cpp_style_line_directive"),
    kSpirvIntrinsics = vulkanOnly("a SPIR-V instruction", "GL_EXT_spirv_intrinsics"),
    kPrintf = vulkanOnly("debug printf", "GL_EXT_debug_printf"),
    kNullInitialiser = vulkanOnly("initialised shared memory", "GL_EXT_null_initializer"),
    kClock = onDesktop("a shader clock", "GL_ARB_shader_clock", 400),
    kRealTimeClock = rareOnDesktop("a real-time clock", "GL_EXT_shader_realtime_clock", 400),
    kVote{"a vote", since(460)},
    kSubgroupBasic = subgroups("GL_KHR_shader_subgroup_basic"),
    kSubgroupVote = subgroups("GL_KHR_shader_subgroup_vote"),
    kSubgroupBallot = subgroups("GL_KHR_shader_subgroup_ballot"),
    kSubgroupShuffle = subgroups("GL_KHR_shader_subgroup_shuffle"),
    kSubgroupRelative = subgroups("GL_KHR_shader_subgroup_shuffle_relative"),
    kSubgroupArithmetic = subgroups("GL_KHR_shader_subgroup_arithmetic"),
    kSubgroupClustered = subgroups("GL_KHR_shader_subgroup_clustered"),
    kSubgroupQuad = subgroups("GL_KHR_shader_subgroup_quad"),
    kSubgroupInt8 = vulkanOnly("a subgroup operation on 8 bits", "GL_EXT_shader_subgroup_extended_types_int8"),
    kSubgroupInt16 = vulkanOnly("a subgroup operation on 16 bits", "GL_EXT_shader_subgroup_extended_types_int16"),
    kSubgroupInt64 = vulkanOnly("a subgroup operation on 64-bit integers", "GL_EXT_shader_subgroup_extended_types_int64"),
    kSubgroupFloat16 = vulkanOnly("a subgroup operation on 16 bits", "GL_EXT_shader_subgroup_extended_types_float16");

// Buffers and memory
inline constexpr Feature
    kBindings{"a binding in the source", since(420), since(310)},
    kOffsets{"a member's offset", since(440)},
    kScalarLayout = vulkanOnly("a scalar block layout", "GL_EXT_scalar_block_layout"),
    kStorageBuffers{"a storage buffer", since(430), since(310)},
    kBarriers{"a memory barrier", since(430), since(310)},
    kUniformLocations{"a uniform's location", since(430), since(310)},
    kUniformInitialiser{"a uniform's initial value", since(330)},
    kDynamicResources{"a variable index into an array of samplers or uniform blocks", since(400), es32("GL_EXT_gpu_shader5")},
    kDynamicStorage{"a variable index into an array of images or storage buffers", since(420)},
    kNonUniform = vulkanOnly("a non-uniform resource index", "GL_EXT_nonuniform_qualifier"),
    kUnboundedArrays = vulkanOnly("an unbounded array of resources", "GL_EXT_nonuniform_qualifier"),
    kReferences = vulkanOnly("a buffer device address", "GL_EXT_buffer_reference"),
    kVectorReferences = vulkanOnly("a buffer device address", "GL_EXT_buffer_reference_uvec2"),
    kScopedAtomics = vulkanOnly("an atomic load or store", "GL_KHR_memory_scope_semantics"),
    kAtomicInt64{"a 64-bit atomic operation", rare("GL_NV_shader_atomic_int64", 430), kNever, "GL_EXT_shader_atomic_int64"},
    kAtomicFloat{"an atomic operation on a float", extension("GL_NV_shader_atomic_float", 430), kNever, "GL_EXT_shader_atomic_float"},
    kAtomicFloat2 = vulkanOnly("an atomic minimum or maximum of floats", "GL_EXT_shader_atomic_float2");

// Textures and images
inline constexpr Feature
    kRectangle{"a rectangle texture", since(330)},
    kTexelBuffers{"a texel buffer", since(330), es32("GL_EXT_texture_buffer")},
    kCubeArrays{"a cube array", since(400), es32("GL_EXT_texture_cube_map_array")},
    kMultisample{"a multisample texture", since(330), since(310)},
    kMultisampleArrays{"a multisample array texture", since(330), es32("GL_OES_texture_storage_multisample_2d_array")},
    kImages{"a storage image", since(420), since(310)},
    kMultisampleImages{"a multisample storage image", since(420)},
    kImageSize{"the size of a storage image", since(430), since(310)},
    kImageAtomics{"an atomic operation on an image", since(420), es32("GL_OES_shader_image_atomic")},
    kMoreFormats{"this storage image format", since(420), extension("GL_NV_image_formats", 310)},
    kNorm16Formats{"a 16-bit normalised storage image", since(420)},
    kUnformattedWrites{"a storage image without a format", since(420)},
    kUnformattedReads = rareOnDesktop("reading a storage image without a format", "GL_EXT_shader_image_load_formatted", 420),
    kReadWriteImages{"reading and writing one image whose format is not r32f, r32i or r32ui", since(420)},
    kImageInt64 = vulkanOnly("a 64-bit image", "GL_EXT_shader_image_int64"),
    kSamplerless = vulkanOnly("a texture without a sampler", "GL_EXT_samplerless_texture_functions"),
    kGather{"a gather", since(400), since(310)},
    kGatherOffsets{"a gather with a variable offset or with four", since(400), es32("GL_EXT_gpu_shader5")},
    kQueryLod{"a level-of-detail query", since(400)},
    kQueryLevels{"a query of a texture's levels", since(430)},
    kQuerySamples{"a query of a texture's samples", since(450)},
    kShadowLod{"a level or bias with an array or cube shadow sampler", extension("GL_EXT_texture_shadow_lod", 330),
               rareInWebGl("GL_EXT_texture_shadow_lod"), "GL_EXT_texture_shadow_lod"},
    kShadowArrayOffset{"an offset with an array shadow sampler", since(430), rareInWebGl("GL_EXT_texture_shadow_lod")},
    kSparse = rareOnDesktop("sparse residency", "GL_ARB_sparse_texture2", 450),
    kLodClamp = rareOnDesktop("a minimum level of detail", "GL_ARB_sparse_texture_clamp", 450);
// clang-format on

}  // namespace feature
}  // namespace sheen::glsl
