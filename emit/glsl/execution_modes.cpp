#include <fmt/core.h>

#include "emit/glsl/printer.h"
#include "ir/decorations.h"
#include "ir/entry_point.h"
#include "ir/error.h"

namespace sheen::glsl {
namespace {

using spv::ExecutionMode;
using namespace feature;

struct Mode {
  ExecutionMode mode;
  std::string_view qualifier;  // empty if GLSL implies it
  std::string_view subject = "in";
  const Feature* feature = nullptr;
};

constexpr std::string_view kDepth = "out float gl_FragDepth";

constexpr Mode kModes[] = {
    {ExecutionMode::OriginUpperLeft},
    {ExecutionMode::OriginLowerLeft},
    {ExecutionMode::DepthReplacing},
    {ExecutionMode::StencilRefReplacingEXT},
    {ExecutionMode::LocalSizeId},
    {ExecutionMode::Xfb, "", "", &kTransformFeedback},
    {ExecutionMode::EarlyFragmentTests, "early_fragment_tests", "in", &kEarlyTests},
    {ExecutionMode::PostDepthCoverage, "post_depth_coverage", "in", &kPostDepthCoverage},
    {ExecutionMode::DepthGreater, "depth_greater", kDepth},
    {ExecutionMode::DepthLess, "depth_less", kDepth},
    {ExecutionMode::DepthUnchanged, "depth_unchanged", kDepth},
    {ExecutionMode::PixelInterlockOrderedEXT, "pixel_interlock_ordered", "in", &kInterlock},
    {ExecutionMode::PixelInterlockUnorderedEXT, "pixel_interlock_unordered", "in", &kInterlock},
    {ExecutionMode::SampleInterlockOrderedEXT, "sample_interlock_ordered", "in", &kInterlock},
    {ExecutionMode::SampleInterlockUnorderedEXT, "sample_interlock_unordered", "in", &kInterlock},
    {ExecutionMode::DerivativeGroupQuadsKHR, "derivative_group_quadsNV", "in", &kComputeDerivatives},
    {ExecutionMode::DerivativeGroupLinearKHR, "derivative_group_linearNV", "in", &kComputeDerivatives},
    {ExecutionMode::Invocations, "invocations", "in", &kGeometryInvocations},
    {ExecutionMode::InputPoints, "points"},
    {ExecutionMode::InputLines, "lines"},
    {ExecutionMode::InputLinesAdjacency, "lines_adjacency"},
    {ExecutionMode::InputTrianglesAdjacency, "triangles_adjacency"},
    {ExecutionMode::Triangles, "triangles"},
    {ExecutionMode::Quads, "quads"},
    {ExecutionMode::Isolines, "isolines"},
    {ExecutionMode::SpacingEqual, "equal_spacing"},
    {ExecutionMode::SpacingFractionalEven, "fractional_even_spacing"},
    {ExecutionMode::SpacingFractionalOdd, "fractional_odd_spacing"},
    {ExecutionMode::VertexOrderCw, "cw"},
    {ExecutionMode::VertexOrderCcw, "ccw"},
    {ExecutionMode::PointMode, "point_mode"},
    {ExecutionMode::OutputVertices, "max_vertices", "out"},
    {ExecutionMode::OutputPrimitivesEXT, "max_primitives", "out"},
    {ExecutionMode::OutputPoints, "points", "out"},
    {ExecutionMode::OutputLineStrip, "line_strip", "out"},
    {ExecutionMode::OutputTriangleStrip, "triangle_strip", "out"},
    {ExecutionMode::OutputLinesEXT, "lines", "out"},
    {ExecutionMode::OutputTrianglesEXT, "triangles", "out"},
};

// An evaluation shader that does not say these gets the opposite.
constexpr std::array kNeverImplied{ExecutionMode::SpacingFractionalEven, ExecutionMode::SpacingFractionalOdd,
                                   ExecutionMode::VertexOrderCw, ExecutionMode::PointMode};

}  // namespace

void GlslPrinter::workgroupLayout() {
  Ids sizes = workgroupSize(m, entryPoint_);
  if (sizes.empty()) return;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    Id size = sizes[axis];
    if (m[size].op != Op::Constant && m[size].op != Op::SpecConstant)
      refuse(size, "a workgroup size that is computed from specialisation constants");
    std::optional<uint32_t> id = decorationValue(m, size, spv::Decoration::SpecId);
    char letter = "xyz"[axis];
    out << (axis == 0 ? "layout(" : ", ") << "local_size_" << letter << " = ";
    if (id && !dialect_.isVulkan()) {
      out << kConstantMacro << *id;
    } else {
      out << std::max(1U, m[size].literal(0));
      if (id) out << ", local_size_" << letter << "_id = " << *id;
    }
  }
  out << ") in;\n";
}

// SPIR-V lets either tessellation stage say how to tessellate. In GLSL the control stage has only the patch's size, and
// the evaluation stage all the rest.
void GlslPrinter::executionMode(Id mode) {
  const Mode* known = std::ranges::find(kModes, modeKind(m, mode), &Mode::mode);
  if (known == std::end(kModes)) refuse(mode, fmt::format("the execution mode {}", spv::nameOf(modeKind(m, mode))));
  bool isCount = known->mode == ExecutionMode::OutputVertices;
  bool isControl = stage_ == spv::ExecutionModel::TessellationControl;
  if (known->mode == ExecutionMode::Invocations && m[mode].literal(1) == 1) return;
  if (known->subject == kDepth && !prelude_.has(kConservativeDepth)) return;  // it is only a promise
  if (isCount && stage_ == spv::ExecutionModel::TessellationEvaluation) return;
  if (known->feature) prelude_.require(*known->feature);
  if (known->qualifier.empty()) return;
  if (isControl && contains(kNeverImplied, known->mode)) {
    fail("only the evaluation shader can say '{}' in GLSL, but here the control shader does; give both with --link",
         known->qualifier);
  }
  if (isControl && !isCount) return;
  out << "layout(" << (isControl ? "vertices" : known->qualifier);
  if (m[mode].literalCount() > 1) out << " = " << m[mode].literal(1);
  out << ") " << known->subject << ";\n";
}

void GlslPrinter::executionModes() {
  auto has = [&](ExecutionMode mode) { return hasMode(m, entryPoint_, mode); };
  if (stage_ == spv::ExecutionModel::TessellationControl && !has(ExecutionMode::OutputVertices))
    fail("in GLSL the control shader must give the patch's size; give both tessellation stages with --link");
  if (stage_ == spv::ExecutionModel::TessellationEvaluation && !has(ExecutionMode::Triangles) &&
      !has(ExecutionMode::Quads) && !has(ExecutionMode::Isolines)) {
    fail("in GLSL the evaluation shader must give the domain; give both tessellation stages with --link");
  }
  workgroupLayout();
  for (Id mode : m.children(entryPoint_)) executionMode(mode);
}

}  // namespace sheen::glsl
