#include "emit/msl/operations.h"
#include "ir/error.h"

namespace sheen::msl {
namespace {

using enum Op;

struct Method {
  Op op;
  std::string_view spelling;  // {} is "candidate" or "committed"
};

constexpr Method kMethods[] = {
    {RayQueryProceedKHR, "$0.next()"},
    {RayQueryTerminateKHR, "$0.abort()"},
    {RayQueryConfirmIntersectionKHR, "$0.commit_triangle_intersection()"},
    {RayQueryGenerateIntersectionKHR, "$0.commit_bounding_box_intersection($1)"},
    {RayQueryGetRayTMinKHR, "$0.get_ray_min_distance()"},
    {RayQueryGetWorldRayOriginKHR, "$0.get_world_space_ray_origin()"},
    {RayQueryGetWorldRayDirectionKHR, "$0.get_world_space_ray_direction()"},
    {RayQueryGetIntersectionCandidateAABBOpaqueKHR, "!$0.is_candidate_non_opaque_bounding_box()"},
    {RayQueryGetIntersectionInstanceCustomIndexKHR, "$T($0.get_{}_user_instance_id())"},
    {RayQueryGetIntersectionInstanceIdKHR, "$T($0.get_{}_instance_id())"},
    {RayQueryGetIntersectionGeometryIndexKHR, "$T($0.get_{}_geometry_id())"},
    {RayQueryGetIntersectionPrimitiveIndexKHR, "$T($0.get_{}_primitive_id())"},
    {RayQueryGetIntersectionBarycentricsKHR, "$0.get_{}_triangle_barycentric_coord()"},
    {RayQueryGetIntersectionFrontFaceKHR, "$0.is_{}_triangle_front_facing()"},
    {RayQueryGetIntersectionObjectRayOriginKHR, "$0.get_{}_ray_origin()"},
    {RayQueryGetIntersectionObjectRayDirectionKHR, "$0.get_{}_ray_direction()"},
    {RayQueryGetIntersectionObjectToWorldKHR, "$0.get_{}_object_to_world_transform()"},
    {RayQueryGetIntersectionWorldToObjectKHR, "$0.get_{}_world_to_object_transform()"},
};

constexpr std::string_view kParameters = R"(static raytracing::intersection_params sheen_ray_flags(uint flags) {
    using namespace raytracing;
    intersection_params params;
    if (flags & 0x001u) params.force_opacity(forced_opacity::opaque);
    if (flags & 0x002u) params.force_opacity(forced_opacity::non_opaque);
    if (flags & 0x004u) params.accept_any_intersection(true);
    if (flags & 0x010u) params.set_triangle_cull_mode(triangle_cull_mode::back);
    if (flags & 0x020u) params.set_triangle_cull_mode(triangle_cull_mode::front);
    if (flags & 0x040u) params.set_opacity_cull_mode(opacity_cull_mode::opaque);
    if (flags & 0x080u) params.set_opacity_cull_mode(opacity_cull_mode::non_opaque);
    if (flags & 0x100u) params.set_geometry_cull_mode(geometry_cull_mode::triangle);
    if (flags & 0x200u) params.set_geometry_cull_mode(geometry_cull_mode::bounding_box);
    return params;
}
)";

}  // namespace

Id lowerRayQuery(Builder& b, Id id, Prelude& prelude) {
  const Inst& inst = b.m[id];
  bool isCommitted = inst.operandCount() > 1 && isNumber(b.m, inst.operand(1), 1);
  auto call = [&](std::string_view spelling) {
    return b.intrinsic(fmt::format(fmt::runtime(spelling), isCommitted ? "committed" : "candidate"), inst.type,
                       inst.operands(), FunctionCall);
  };
  switch (inst.op) {
    case RayQueryInitializeKHR:
      prelude.helpers.require(std::string(kParameters));
      return call("$0.reset(raytracing::ray($4, $6, $5, $7), $1, $3 & 0xff, sheen_ray_flags($2))");
    case RayQueryGetIntersectionTypeKHR:  // Metal counts "none" among the candidate types too
      return call(isCommitted ? "$T($0.get_{}_intersection_type())" : "$T($0.get_{}_intersection_type()) - 1");
    case RayQueryGetIntersectionTKHR:
      return call(isCommitted ? "$0.get_{}_distance()" : "$0.get_{}_triangle_distance()");
    default: {
      const Method* method = std::ranges::find(kMethods, inst.op, &Method::op);
      return method == std::end(kMethods) ? Id{} : call(method->spelling);
    }
  }
}

}  // namespace sheen::msl
