#include "emit/hlsl/stages.h"
#include "emit/lower/stage_io.h"
#include "ir/edit/rewrite.h"

namespace sheen::hlsl {
namespace {

using enum spv::ExecutionMode;

constexpr uint64_t kMostScalars = 1024;
constexpr uint32_t kMostInstances = 32;

struct Primitive {
  spv::ExecutionMode mode;
  std::string_view word;
  uint32_t vertices = 0;
};

constexpr Primitive kInputs[] = {{InputPoints, "point", 1},
                                 {InputLines, "line", 2},
                                 {InputLinesAdjacency, "lineadj", 4},
                                 {Triangles, "triangle", 3},
                                 {InputTrianglesAdjacency, "triangleadj", 6}};
constexpr Primitive kStreams[] = {
    {OutputPoints, "PointStream"}, {OutputLineStrip, "LineStream"}, {OutputTriangleStrip, "TriangleStream"}};

const Primitive& choose(const Module& m, List<Primitive> primitives) {
  for (const Primitive& primitive : primitives) {
    if (hasMode(m, m.entryPoints[0], primitive.mode)) return primitive;
  }
  fail("a geometry shader must say which primitives it takes and makes");
}

}  // namespace

void prepareGeometry(Module& m, StageInterface& stage) {
  stage.inputVertices = choose(m, kInputs).vertices;
  if (outputHandOvers(m).empty()) refuse(m, {}, "a geometry shader that emits no vertex");
  markVertexArrays(m);
}

void finishGeometry(Module& m, StageInterface& stage) {
  uint32_t vertices = std::max(1U, modeValue(m, OutputVertices));
  uint64_t scalars = 0;
  for (const Field& field : stage.outputs.fields) scalars += componentCount(m, storedType(m, field.variable));
  if (scalars * vertices > kMostScalars)
    refuse(m, {}, "a geometry shader that emits over 1024 components, at four for each location up to its last,");
  uint32_t instances = modeValue(m, Invocations);
  if (instances > kMostInstances) refuse(m, {}, "a geometry shader of over 32 invocations");

  stage.attributes = fmt::format("[maxvertexcount({})]\n", vertices);
  if (instances > 1) stage.attributes += fmt::format("[instance({})]\n", instances);
  stage.signatureParameters = fmt::format("{} StageInput input[{}], inout {}<StageOutput> outputStream",
                                          choose(m, kInputs).word, stage.inputVertices, choose(m, kStreams).word);
  rewriteModule(m, [&](Builder& b, Id id) -> Id {
    Op op = m[id].op;
    if (op < Op::EmitVertex || op > Op::EndStreamPrimitive) return {};
    if (m[id].operandCount() > 0 && !isNumber(m, m[id].operand(0), 0)) refuse(m, id, "a vertex stream other than 0");
    bool emits = op == Op::EmitVertex || op == Op::EmitStreamVertex;
    b.intrinsic(emits ? "outputStream.Append(output)" : "outputStream.RestartStrip()", {}, {}, op);
    return erased(m, id);
  });
}

}  // namespace sheen::hlsl
