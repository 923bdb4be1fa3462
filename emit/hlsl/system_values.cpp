#include "emit/hlsl/system_values.h"

#include "emit/hlsl/stages.h"

namespace sheen::hlsl {
namespace {

using enum spv::BuiltIn;

constexpr SystemValue kSystemValues[] = {
    {Position, "position", "SV_Position"},
    {PointSize, "pointSize"},
    {ClipDistance, "clipDistance", "SV_ClipDistance"},
    {CullDistance, "cullDistance", "SV_CullDistance"},
    {VertexIndex, "vertexIndex", "SV_VertexID"},
    {InstanceIndex, "instanceIndex", "SV_InstanceID"},
    {BaseVertex, "baseVertex"},
    {BaseInstance, "baseInstance"},
    {DrawIndex, "drawIndex"},
    {PrimitiveId, "primitiveId", "SV_PrimitiveID"},
    {Layer, "layer", "SV_RenderTargetArrayIndex"},
    {ViewportIndex, "viewportIndex", "SV_ViewportArrayIndex"},
    {ViewIndex, "viewIndex", "SV_ViewID", 61},
    {FragCoord, "fragCoord", "SV_Position"},
    {FrontFacing, "frontFacing", "SV_IsFrontFace"},
    {SampleId, "sampleId", "SV_SampleIndex"},
    {SamplePosition, "samplePosition"},
    {SampleMask, "sampleMask", "SV_Coverage"},
    {FragDepth, "depth", "SV_Depth"},
    {HelperInvocation, "isHelper", "", 66, "IsHelperLane()"},
    {FragStencilRefEXT, "stencilRef", "SV_StencilRef", 51},
    {FullyCoveredEXT, "fullyCovered", "SV_InnerCoverage", 51},
    {BaryCoordKHR, "barycentrics", "SV_Barycentrics", 61},
    {BaryCoordNoPerspKHR, "linearBarycentrics", "SV_Barycentrics", 61},
    {ShadingRateKHR, "shadingRate", "SV_ShadingRate", 64},
    {PrimitiveShadingRateKHR, "shadingRate", "SV_ShadingRate", 64},
    {InvocationId, "invocationId", "SV_GSInstanceID"},
    {PatchVertices, "patchVertices"},
    {TessCoord, "tessCoord", "SV_DomainLocation"},
    {CullPrimitiveEXT, "isCulled", "SV_CullPrimitive"},
    {NumWorkgroups, "workgroupCount"},
    {WorkgroupId, "workgroupId", "SV_GroupID"},
    {LocalInvocationId, "localId", "SV_GroupThreadID"},
    {GlobalInvocationId, "globalId", "SV_DispatchThreadID"},
    {LocalInvocationIndex, "localIndex", "SV_GroupIndex"},
    {SubgroupSize, "laneCount", "", 60},
    {SubgroupLocalInvocationId, "laneIndex", "", 60},
    {NumSubgroups, "waveCount", "", 60},
    {SubgroupId, "waveIndex", "", 60},
    {SubgroupEqMask, "laneMaskEq", "", 60},
    {SubgroupGeMask, "laneMaskGe", "", 60},
    {SubgroupGtMask, "laneMaskGt", "", 60},
    {SubgroupLeMask, "laneMaskLe", "", 60},
    {SubgroupLtMask, "laneMaskLt", "", 60},
};

constexpr SystemValue rayValue(spv::BuiltIn builtIn, std::string_view call, uint32_t model = 63) {
  return {builtIn, "", "", model, call};
}

// A 4x3 here is SPIR-V's four columns of three.
constexpr SystemValue kRayValues[] = {
    rayValue(LaunchIdKHR, "DispatchRaysIndex()"),
    rayValue(LaunchSizeKHR, "DispatchRaysDimensions()"),
    rayValue(WorldRayOriginKHR, "WorldRayOrigin()"),
    rayValue(WorldRayDirectionKHR, "WorldRayDirection()"),
    rayValue(ObjectRayOriginKHR, "ObjectRayOrigin()"),
    rayValue(ObjectRayDirectionKHR, "ObjectRayDirection()"),
    rayValue(RayTminKHR, "RayTMin()"),
    rayValue(RayTmaxKHR, "RayTCurrent()"),
    rayValue(IncomingRayFlagsKHR, "RayFlags()"),
    rayValue(InstanceCustomIndexKHR, "InstanceID()"),
    rayValue(InstanceId, "InstanceIndex()"),
    rayValue(PrimitiveId, "PrimitiveIndex()"),
    rayValue(ObjectToWorldKHR, "ObjectToWorld4x3()"),
    rayValue(WorldToObjectKHR, "WorldToObject4x3()"),
    rayValue(HitTNV, "RayTCurrent()"),
    rayValue(HitKindKHR, "HitKind()"),
    rayValue(RayGeometryIndexKHR, "GeometryIndex()", 65),
};

constexpr SystemValue kControlPoint = {InvocationId, "controlPoint", "SV_OutputControlPointID"};

const SystemValue* findIn(List<SystemValue> table, spv::BuiltIn builtIn) {
  auto found = std::ranges::find(table, builtIn, &SystemValue::builtIn);
  return found == table.end() ? nullptr : &*found;
}

}  // namespace

const SystemValue* findSystemValue(spv::BuiltIn builtIn, spv::ExecutionModel stage) {
  if (builtIn == InvocationId && stage == spv::ExecutionModel::TessellationControl) return &kControlPoint;
  const SystemValue* ofRay = isRayStage(stage) ? findIn(kRayValues, builtIn) : nullptr;
  return ofRay != nullptr ? ofRay : findIn(kSystemValues, builtIn);
}

}  // namespace sheen::hlsl
