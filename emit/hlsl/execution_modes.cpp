#include "emit/hlsl/execution_modes.h"

#include "emit/hlsl/stages.h"
#include "ir/constants.h"

namespace sheen::hlsl {
namespace {

using enum spv::ExecutionMode;

constexpr uint64_t kMostThreads = 1024;
constexpr uint64_t kMostThreadsInZ = 64;
constexpr uint64_t kMostMeshThreads = 128;

// By the defaults of any specialisation constants.
std::array<uint64_t, 3> threadCounts(const Module& m, Id entryPoint) {
  std::array<uint64_t, 3> counts{1, 1, 1};
  for (size_t axis = 0; Id size : workgroupSize(m, entryPoint)) {
    bool isKnown = m[size].op == Op::Constant || m[size].op == Op::SpecConstant;
    counts.at(axis++) = isKnown ? std::min(constantBits(m, size), kMostThreads + 1) : 1;
  }
  return counts;
}

bool canBeHonoured(const Module& m, Id entryPoint, Id mode, Requirements& needs) {
  auto [x, y, z] = threadCounts(m, entryPoint);
  switch (modeKind(m, mode)) {
    case LocalSizeId:
      if (x * y * z == 0 || x * y * z > kMostThreads || z > kMostThreadsInZ)
        refuse(m, mode, "a workgroup that is empty, or has over 1024 invocations or over 64 in z,");
      if (stageOf(m) != spv::ExecutionModel::GLCompute && x * y * z > kMostMeshThreads)
        refuse(m, mode, "a mesh or task workgroup of over 128 invocations");
      return true;
    // HLSL takes its quads from four threads in a row if the workgroup is one row, and otherwise from squares.
    case DerivativeGroupLinearKHR: return y * z == 1;
    // Resources are ordered by sample when shading is.
    case PixelInterlockOrderedEXT:
    case PixelInterlockUnorderedEXT: return !contains(m.header.capabilities, spv::Capability::SampleRateShading);
    case SignedZeroInfNanPreserve: needs.needFlag("-Gis"); return true;
    // Halves and doubles always keep their denormals.
    case DenormPreserve:
    case DenormFlushToZero:
      if (m[mode].literal(1) != 32) return modeKind(m, mode) == DenormPreserve;
      needs.needModel(62, mode, "a mode for denormals");
      needs.needFlag(modeKind(m, mode) == DenormPreserve ? "-denorm preserve" : "-denorm ftz");
      return true;
    case OriginUpperLeft:
    case EarlyFragmentTests:
    case DepthReplacing:
    case DepthGreater:
    case DepthLess:
    case DepthUnchanged:
    case StencilRefReplacingEXT:
    case DerivativeGroupQuadsKHR:
    case SampleInterlockOrderedEXT:
    case SampleInterlockUnorderedEXT:
    case OutputPrimitivesEXT:
    case OutputLinesEXT:
    case OutputTrianglesEXT: return true;
    default:  // those of geometry and tessellation
      return modeKind(m, mode) <= VertexOrderCcw || modeKind(m, mode) == PointMode ||
             (modeKind(m, mode) >= InputPoints && modeKind(m, mode) <= OutputTriangleStrip);
  }
}

}  // namespace

void checkStage(const Module& m, Requirements& needs) {
  using enum spv::ExecutionModel;
  spv::ExecutionModel stage = stageOf(m);
  if (stage == MeshEXT || stage == TaskEXT) {
    needs.needModel(65, {}, "a mesh or task shader");
  } else if (isRayStage(stage)) {
    needs.needModel(63, {}, "a ray-tracing stage");
  } else if (stage > GLCompute) {
    refuse(m, {}, fmt::format("the {} stage", spv::nameOf(stage)));
  }
  for (Id mode : m.children(m.entryPoints[0])) {
    if (!canBeHonoured(m, m.entryPoints[0], mode, needs))
      refuse(m, mode, fmt::format("the execution mode {}", spv::nameOf(modeKind(m, mode))));
  }
}

}  // namespace sheen::hlsl
