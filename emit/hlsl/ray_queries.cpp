#include "emit/hlsl/operations.h"

namespace sheen::hlsl {
namespace {

struct Method {
  Op op;
  std::string_view candidate;
  std::string_view committed;  // empty if the instruction does not choose an intersection
};

// The two languages number flags and intersection types alike. A 4x3 here is SPIR-V's four columns of three.
constexpr Method kMethods[] = {
    {Op::RayQueryProceedKHR, "Proceed"},
    {Op::RayQueryTerminateKHR, "Abort"},
    {Op::RayQueryConfirmIntersectionKHR, "CommitNonOpaqueTriangleHit"},
    {Op::RayQueryGetRayTMinKHR, "RayTMin"},
    {Op::RayQueryGetRayFlagsKHR, "RayFlags"},
    {Op::RayQueryGetWorldRayOriginKHR, "WorldRayOrigin"},
    {Op::RayQueryGetWorldRayDirectionKHR, "WorldRayDirection"},
    {Op::RayQueryGetIntersectionTypeKHR, "CandidateType", "CommittedStatus"},
    {Op::RayQueryGetIntersectionTKHR, "CandidateTriangleRayT", "CommittedRayT"},
    {Op::RayQueryGetIntersectionInstanceCustomIndexKHR, "CandidateInstanceID", "CommittedInstanceID"},
    {Op::RayQueryGetIntersectionInstanceIdKHR, "CandidateInstanceIndex", "CommittedInstanceIndex"},
    {Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
     "CandidateInstanceContributionToHitGroupIndex", "CommittedInstanceContributionToHitGroupIndex"},
    {Op::RayQueryGetIntersectionGeometryIndexKHR, "CandidateGeometryIndex", "CommittedGeometryIndex"},
    {Op::RayQueryGetIntersectionPrimitiveIndexKHR, "CandidatePrimitiveIndex", "CommittedPrimitiveIndex"},
    {Op::RayQueryGetIntersectionBarycentricsKHR, "CandidateTriangleBarycentrics", "CommittedTriangleBarycentrics"},
    {Op::RayQueryGetIntersectionFrontFaceKHR, "CandidateTriangleFrontFace", "CommittedTriangleFrontFace"},
    {Op::RayQueryGetIntersectionObjectRayOriginKHR, "CandidateObjectRayOrigin", "CommittedObjectRayOrigin"},
    {Op::RayQueryGetIntersectionObjectRayDirectionKHR, "CandidateObjectRayDirection", "CommittedObjectRayDirection"},
    {Op::RayQueryGetIntersectionObjectToWorldKHR, "CandidateObjectToWorld4x3", "CommittedObjectToWorld4x3"},
    {Op::RayQueryGetIntersectionWorldToObjectKHR, "CandidateWorldToObject4x3", "CommittedWorldToObject4x3"},
};

constexpr std::string_view kRayHelper =
    "RayDesc sheen_ray(float3 origin, float tMin, float3 direction, float tMax) {\n"
    "    RayDesc ray = {origin, tMin, direction, tMax};\n    return ray;\n}\n";

}  // namespace

void requireRayHelper(Requirements& needs) { needs.helpers.require(std::string(kRayHelper)); }

Id lowerRayQuery(Builder& b, Id id, Requirements& needs) {
  Module& m = b.m;
  const Inst& inst = m[id];
  switch (inst.op) {
    case Op::RayQueryInitializeKHR:
      requireRayHelper(needs);
      return b.intrinsic("$0.TraceRayInline($1, $2, $3, sheen_ray($4, $5, $6, $7))", {}, inst.operands(), inst.op);
    case Op::RayQueryGenerateIntersectionKHR:
      return b.intrinsic("$0.CommitProceduralPrimitiveHit($1)", {}, inst.operands(), inst.op);
    case Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR:
      return b.intrinsic("!$0.CandidateProceduralPrimitiveNonOpaque()", inst.type, inst.operands(), Op::Load);
    default: break;
  }
  for (const Method& method : kMethods) {
    if (method.op != inst.op) continue;
    bool isCommitted = !method.committed.empty() && !isNumber(m, inst.operand(1), 0);
    bool advances = !inst.type || inst.op == Op::RayQueryProceedKHR;
    Id type = isInteger(m, inst.type) ? uintType(m) : inst.type;
    Id result = b.intrinsic(fmt::format("$0.{}()", isCommitted ? method.committed : method.candidate), type,
                            {inst.operand(0)}, advances ? inst.op : Op::Load);
    return b.bitcast(inst.type, result);
  }
  return {};
}

}  // namespace sheen::hlsl
