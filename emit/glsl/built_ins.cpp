#include "emit/glsl/built_ins.h"

#include "ir/decorations.h"
#include "ir/error.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using enum spv::BuiltIn;
using enum BuiltIn::Sign;

constexpr std::string_view kSubgroup = "GL_KHR_shader_subgroup_basic";
constexpr std::string_view kBallot = "GL_KHR_shader_subgroup_ballot";

constexpr BuiltIn kBuiltIns[] = {
    {Position, "gl_Position"},
    {PointSize, "gl_PointSize"},
    {ClipDistance, "gl_ClipDistance"},
    {CullDistance, "gl_CullDistance"},
    {VertexIndex, "gl_VertexIndex", Signed},
    {InstanceIndex, "gl_InstanceIndex", Signed},
    {BaseVertex, "gl_BaseVertex", Signed},
    {BaseInstance, "gl_BaseInstance", Signed},
    {DrawIndex, "gl_DrawID", Signed},
    {PrimitiveId, "gl_PrimitiveID", Signed},
    {Layer, "gl_Layer", Signed},
    {ViewportIndex, "gl_ViewportIndex", Signed},
    {ViewIndex, "gl_ViewIndex", Signed, "GL_EXT_multiview"},
    {DeviceIndex, "gl_DeviceIndex", Signed, "GL_EXT_device_group"},
    {FragCoord, "gl_FragCoord"},
    {PointCoord, "gl_PointCoord"},
    {FrontFacing, "gl_FrontFacing"},
    {SampleId, "gl_SampleID", Signed},
    {SamplePosition, "gl_SamplePosition"},
    {SampleMask, "gl_SampleMask", Signed},
    {FragDepth, "gl_FragDepth"},
    {HelperInvocation, "gl_HelperInvocation"},
    {FragStencilRefEXT, "gl_FragStencilRefARB", Signed, "GL_ARB_shader_stencil_export"},
    {FullyCoveredEXT, "gl_FragFullyCoveredNV", None, "GL_NV_conservative_raster_underestimation"},
    {BaryCoordKHR, "gl_BaryCoordEXT", None, "GL_EXT_fragment_shader_barycentric"},
    {BaryCoordNoPerspKHR, "gl_BaryCoordNoPerspEXT", None, "GL_EXT_fragment_shader_barycentric"},
    {ShadingRateKHR, "gl_ShadingRateEXT", Signed, "GL_EXT_fragment_shading_rate"},
    {PrimitiveShadingRateKHR, "gl_PrimitiveShadingRateEXT", Signed, "GL_EXT_fragment_shading_rate"},
    {FragSizeEXT, "gl_FragSizeEXT", Signed, "GL_EXT_fragment_invocation_density"},
    {FragInvocationCountEXT, "gl_FragInvocationCountEXT", Signed, "GL_EXT_fragment_invocation_density"},
    {NumWorkgroups, "gl_NumWorkGroups", Unsigned},
    {WorkgroupSize, "gl_WorkGroupSize", Unsigned},
    {WorkgroupId, "gl_WorkGroupID", Unsigned},
    {LocalInvocationId, "gl_LocalInvocationID", Unsigned},
    {GlobalInvocationId, "gl_GlobalInvocationID", Unsigned},
    {LocalInvocationIndex, "gl_LocalInvocationIndex", Unsigned},
    {SubgroupSize, "gl_SubgroupSize", Unsigned, kSubgroup},
    {NumSubgroups, "gl_NumSubgroups", Unsigned, kSubgroup},
    {SubgroupId, "gl_SubgroupID", Unsigned, kSubgroup},
    {SubgroupLocalInvocationId, "gl_SubgroupInvocationID", Unsigned, kSubgroup},
    {SubgroupEqMask, "gl_SubgroupEqMask", Unsigned, kBallot},
    {SubgroupGeMask, "gl_SubgroupGeMask", Unsigned, kBallot},
    {SubgroupGtMask, "gl_SubgroupGtMask", Unsigned, kBallot},
    {SubgroupLeMask, "gl_SubgroupLeMask", Unsigned, kBallot},
    {SubgroupLtMask, "gl_SubgroupLtMask", Unsigned, kBallot},
};

constexpr BuiltIn kSampleMaskIn{SampleMask, "gl_SampleMaskIn", Signed};
constexpr std::string_view kLayerArray = "GL_ARB_shader_viewport_layer_array";
constexpr BuiltIn kLayerOut{Layer, "gl_Layer", Signed, kLayerArray};
constexpr BuiltIn kViewportOut{ViewportIndex, "gl_ViewportIndex", Signed, kLayerArray};

Id withSign(Module& m, Id type, bool isSigned) {
  if (isArray(m, type)) return withElement(m, type, withSign(m, partType(m, type), isSigned));
  return isInteger(m, type) ? withSignedness(m, type, isSigned) : type;
}

}  // namespace

const BuiltIn& describeBuiltIn(const Module& m, Id variable) {
  spv::BuiltIn builtIn = builtInOf(m, variable).value_or(Position);
  bool isInput = storageAt(m, variable) == spv::StorageClass::Input;
  if (builtIn == SampleMask && isInput) return kSampleMaskIn;
  if (builtIn == Layer && !isInput) return kLayerOut;
  if (builtIn == ViewportIndex && !isInput) return kViewportOut;
  for (const BuiltIn& known : kBuiltIns) {
    if (known.builtIn == builtIn) return known;
  }
  failAt(m, variable, "the built-in {} cannot be written in GLSL", spv::nameOf(builtIn));
}

void retypeBuiltIns(Module& m) {
  for (Id global : m.globals) {
    if (!builtInOf(m, global)) continue;
    BuiltIn::Sign sign = describeBuiltIn(m, global).sign;
    if (sign != None)
      m[global].type = pointerType(m, storageAt(m, global), withSign(m, storedType(m, global), sign == Signed));
  }
}

}  // namespace sheen::glsl
