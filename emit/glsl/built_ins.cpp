#include "emit/glsl/built_ins.h"

#include "emit/glsl/stages.h"
#include "emit/lower/stage_structs.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen::glsl {
namespace {

struct BuiltIn {
  enum class Sign : uint8_t { None, Signed, Unsigned };

  spv::BuiltIn builtIn;
  std::string_view name;
  Sign sign = Sign::None;
  const Feature* feature = nullptr;
};

using enum spv::BuiltIn;
using enum BuiltIn::Sign;
using namespace feature;
using Stage = spv::ExecutionModel;

constexpr BuiltIn kBuiltIns[] = {
    {Position, "gl_Position"},
    {PointSize, "gl_PointSize"},
    {ClipDistance, "gl_ClipDistance", None, &kClipDistance},
    {CullDistance, "gl_CullDistance", None, &kCullDistance},
    {VertexIndex, "gl_VertexIndex", Signed},
    {InstanceIndex, "gl_InstanceIndex", Signed},
    {BaseVertex, "gl_BaseVertex", Signed},
    {BaseInstance, "gl_BaseInstance", Signed},
    {DrawIndex, "gl_DrawID", Signed},
    {VertexId, "gl_VertexID", Signed},
    {InstanceId, "gl_InstanceID", Signed},
    {InvocationId, "gl_InvocationID", Signed},
    {PatchVertices, "gl_PatchVerticesIn", Signed},
    {TessCoord, "gl_TessCoord"},
    {TessLevelOuter, "gl_TessLevelOuter"},
    {TessLevelInner, "gl_TessLevelInner"},
    {PrimitiveId, "gl_PrimitiveID", Signed},
    {Layer, "gl_Layer", Signed},
    {ViewportIndex, "gl_ViewportIndex", Signed},
    {ViewIndex, "gl_ViewIndex", Signed, &kMultiview},
    {DeviceIndex, "gl_DeviceIndex", Signed, &kDeviceGroup},
    {FragCoord, "gl_FragCoord"},
    {PointCoord, "gl_PointCoord"},
    {FrontFacing, "gl_FrontFacing"},
    {SampleId, "gl_SampleID", Signed, &kSampleVariables},
    {SamplePosition, "gl_SamplePosition", None, &kSampleVariables},
    {SampleMask, "gl_SampleMask", Signed, &kSampleVariables},
    {FragDepth, "gl_FragDepth"},
    {HelperInvocation, "gl_HelperInvocation", None, &kHelperInvocation},
    {FragStencilRefEXT, "gl_FragStencilRefARB", Signed, &kStencilExport},
    {FullyCoveredEXT, "gl_FragFullyCoveredNV", None, &kFullyCovered},
    {BaryCoordKHR, "gl_BaryCoordEXT", None, &kBarycentrics},
    {BaryCoordNoPerspKHR, "gl_BaryCoordNoPerspEXT", None, &kBarycentrics},
    {ShadingRateKHR, "gl_ShadingRateEXT", Signed, &kShadingRate},
    {PrimitiveShadingRateKHR, "gl_PrimitiveShadingRateEXT", Signed, &kShadingRate},
    {FragSizeEXT, "gl_FragSizeEXT", Signed, &kFragmentDensity},
    {FragInvocationCountEXT, "gl_FragInvocationCountEXT", Signed, &kFragmentDensity},
    {NumWorkgroups, "gl_NumWorkGroups", Unsigned},
    {WorkgroupSize, "gl_WorkGroupSize", Unsigned},
    {WorkgroupId, "gl_WorkGroupID", Unsigned},
    {LocalInvocationId, "gl_LocalInvocationID", Unsigned},
    {GlobalInvocationId, "gl_GlobalInvocationID", Unsigned},
    {LocalInvocationIndex, "gl_LocalInvocationIndex", Unsigned},
    {SubgroupSize, "gl_SubgroupSize", Unsigned, &kSubgroupBasic},
    {NumSubgroups, "gl_NumSubgroups", Unsigned, &kSubgroupBasic},
    {SubgroupId, "gl_SubgroupID", Unsigned, &kSubgroupBasic},
    {SubgroupLocalInvocationId, "gl_SubgroupInvocationID", Unsigned, &kSubgroupBasic},
    {SubgroupEqMask, "gl_SubgroupEqMask", Unsigned, &kSubgroupBallot},
    {SubgroupGeMask, "gl_SubgroupGeMask", Unsigned, &kSubgroupBallot},
    {SubgroupGtMask, "gl_SubgroupGtMask", Unsigned, &kSubgroupBallot},
    {SubgroupLeMask, "gl_SubgroupLeMask", Unsigned, &kSubgroupBallot},
    {SubgroupLtMask, "gl_SubgroupLtMask", Unsigned, &kSubgroupBallot},
    {PrimitivePointIndicesEXT, "gl_PrimitivePointIndicesEXT", Unsigned},
    {PrimitiveLineIndicesEXT, "gl_PrimitiveLineIndicesEXT", Unsigned},
    {PrimitiveTriangleIndicesEXT, "gl_PrimitiveTriangleIndicesEXT", Unsigned},
    {CullPrimitiveEXT, "gl_CullPrimitiveEXT"},
    {LaunchIdKHR, "gl_LaunchIDEXT", Unsigned},
    {LaunchSizeKHR, "gl_LaunchSizeEXT", Unsigned},
    {WorldRayOriginKHR, "gl_WorldRayOriginEXT"},
    {WorldRayDirectionKHR, "gl_WorldRayDirectionEXT"},
    {ObjectRayOriginKHR, "gl_ObjectRayOriginEXT"},
    {ObjectRayDirectionKHR, "gl_ObjectRayDirectionEXT"},
    {RayTminKHR, "gl_RayTminEXT"},
    {RayTmaxKHR, "gl_RayTmaxEXT"},
    {HitTNV, "gl_HitTEXT"},
    {HitKindKHR, "gl_HitKindEXT", Unsigned},
    {InstanceCustomIndexKHR, "gl_InstanceCustomIndexEXT", Signed},
    {RayGeometryIndexKHR, "gl_GeometryIndexEXT", Signed},
    {ObjectToWorldKHR, "gl_ObjectToWorldEXT"},
    {WorldToObjectKHR, "gl_WorldToObjectEXT"},
    {IncomingRayFlagsKHR, "gl_IncomingRayFlagsEXT", Unsigned},
    {CullMaskKHR, "gl_CullMaskEXT", Unsigned, &kRayCullMask},
    {HitTriangleVertexPositionsKHR, "gl_HitTriangleVertexPositionsEXT", None, &kRayPositionFetch},
};

// Some names and needs depend on the stage and the direction.
BuiltIn describe(const Module& m, Id variable, spv::BuiltIn builtIn) {
  const BuiltIn* known = std::ranges::find(kBuiltIns, builtIn, &BuiltIn::builtIn);
  if (known == std::end(kBuiltIns))
    failAt(m, variable, "the built-in {} cannot be written in GLSL", spv::nameOf(builtIn));
  BuiltIn row = *known;
  Stage stage = stageOf(m, m.entryPoints[0]);
  bool isInput = storageAt(m, variable) == spv::StorageClass::Input;
  bool isTessellation = stage == Stage::TessellationControl || stage == Stage::TessellationEvaluation;
  if (builtIn == SampleMask && isInput) row.name = "gl_SampleMaskIn";
  if (stage == Stage::Geometry) {
    if (builtIn == PrimitiveId && isInput) row.name = "gl_PrimitiveIDIn";
    if (builtIn == PointSize) row.feature = &kGeometryPointSize;
    if (builtIn == InvocationId) row.feature = &kGeometryInvocations;
    if (builtIn == ViewportIndex) row.feature = &kViewportOutput;
  } else if (stage == Stage::Fragment) {
    if (builtIn == PrimitiveId) row.feature = &kPrimitiveId;
    if (builtIn == Layer) row.feature = &kLayerInput;
    if (builtIn == ViewportIndex) row.feature = &kViewportInput;
  } else if (stage != Stage::MeshEXT && (builtIn == Layer || builtIn == ViewportIndex)) {
    row.feature = &kEarlyLayer;
  } else if (builtIn == PointSize && isTessellation) {
    row.feature = &kTessellationPointSize;
  }
  return row;
}

Id withSign(Module& m, Id type, bool isSigned) {
  if (isArray(m, type)) return withElement(m, type, withSign(m, partType(m, type), isSigned));
  return isInteger(m, type) ? withSignedness(m, type, isSigned) : type;
}

struct BuiltInBlock {
  std::string_view name;
  std::string_view instance;  // empty for the one that is no array

  friend bool operator==(BuiltInBlock, BuiltInBlock) = default;
};

constexpr BuiltInBlock kIn{"gl_PerVertex", "gl_in"};
constexpr BuiltInBlock kOut{"gl_PerVertex", "gl_out"};
constexpr BuiltInBlock kCaptured{"gl_PerVertex", ""};
constexpr BuiltInBlock kMeshVertices{"gl_MeshPerVertexEXT", "gl_MeshVerticesEXT"};
constexpr BuiltInBlock kMeshPrimitives{"gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT"};

// Has no name for a built-in that can be used by itself.
BuiltInBlock blockOf(const Module& m, Id variable, spv::BuiltIn builtIn) {
  bool isOfVertex = builtIn == Position || builtIn == PointSize || builtIn == ClipDistance || builtIn == CullDistance;
  bool isInput = storageAt(m, variable) == spv::StorageClass::Input;
  if (!isArrayedOverVertices(m, variable))
    return isOfVertex && !isInput && hasMode(m, m.entryPoints[0], spv::ExecutionMode::Xfb) ? kCaptured : BuiltInBlock{};
  if (stageOf(m, m.entryPoints[0]) != Stage::MeshEXT) return isInput ? kIn : kOut;
  if (builtIn >= PrimitivePointIndicesEXT && builtIn <= PrimitiveTriangleIndicesEXT) return {};
  return isOfVertex ? kMeshVertices : kMeshPrimitives;
}

}  // namespace

void adoptBuiltIns(Module& m, Prelude& prelude) {
  std::vector<std::pair<BuiltInBlock, std::vector<Id>>> blocks;
  for (Id global : m.globals) {
    std::optional<spv::BuiltIn> builtIn = builtInOf(m, global);
    if (!builtIn) continue;
    BuiltIn row = describe(m, global, *builtIn);
    if (row.feature) prelude.require(*row.feature, global);
    bool isOfRay = *builtIn >= LaunchIdKHR && *builtIn <= IncomingRayFlagsKHR;
    m[global].name = isOfRay ? m.strings.intern(rayTracingName(m, row.name)) : m.strings.intern(row.name);
    if (row.sign != None)
      m[global].type = pointerType(m, storageAt(m, global), withSign(m, storedType(m, global), row.sign == Signed));
    BuiltInBlock block = blockOf(m, global, *builtIn);
    if (block.name.empty()) continue;
    auto known = std::ranges::find_if(blocks, [&](const auto& entry) { return entry.first == block; });
    (known == blocks.end() ? blocks.emplace_back(block, 0) : *known).second.push_back(global);
  }
  for (auto& [block, variables] : blocks) {
    std::ranges::sort(variables, {}, [&](Id variable) { return builtInOf(m, variable); });
    Id gathered = gatherIntoBlock(m, variables, block.name, !block.instance.empty());
    m[gathered].name = m.strings.intern(block.instance);
    if (block == kMeshPrimitives) decorate(m, gathered, spv::Decoration::PerPrimitiveEXT);
  }
}

bool holdsBuiltIns(const Module& m, Id variable) {
  Id type = innermostElement(m, storedType(m, variable));
  return builtInOf(m, isStruct(m, type) && partCount(m, type) > 0 ? members(m, type)[0] : variable).has_value();
}

}  // namespace sheen::glsl
