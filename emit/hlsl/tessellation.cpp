// Hull and domain shaders. Direct3D wants said in each what Vulkan lets either stage say, or leaves to the pipeline.
#include "emit/hlsl/stages.h"
#include "emit/lower/globals.h"
#include "emit/lower/stage_io.h"
#include "ir/analysis/memory.h"
#include "ir/decorations.h"

namespace sheen::hlsl {
namespace {

using enum spv::ExecutionMode;
using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

// Also the length that GLSL gives an array over a patch of unknown size.
constexpr uint32_t kMostVertices = 32;

struct Domain {
  spv::ExecutionMode mode;
  std::string_view word;
  uint32_t corners;
  uint32_t insideLevels;
};

constexpr Domain kDomains[] = {{Triangles, "tri", 3, 1}, {Quads, "quad", 4, 2}, {Isolines, "isoline", 2, 0}};

class Tessellation {
 public:
  Tessellation(Module& module, StageInterface& stage, const EmitOptions& options)
      : m(module), stage_(stage), options_(options.hlsl), domain_(findDomain()) {}

  void prepareHull() {
    uint32_t vertices = modeValue(m, OutputVertices);
    if (vertices == 0 || vertices > kMostVertices)
      refuse(m, {}, "a hull shader that does not make from 1 to 32 vertices");
    dropZeroInitialisers();
    markVertexArrays(m);
    stage_.inputVertices = countInputVertices(vertices);
    stage_.patchFunction = splitHull(m, vertices);
    copyLevels(Builder(m).beforeTerminator(m.first(stage_.patchFunction)), StorageClass::Output);

    std::string_view spacing = has(SpacingFractionalEven)  ? "fractional_even"
                               : has(SpacingFractionalOdd) ? "fractional_odd"
                                                           : "integer";
    std::string_view topology = has(PointMode)             ? "point"
                                : domain_.mode == Isolines ? "line"
                                : has(VertexOrderCw)       ? "triangle_cw"
                                                           : "triangle_ccw";
    stage_.attributes = fmt::format(
        "[domain(\"{}\")]\n[partitioning(\"{}\")]\n[outputtopology(\"{}\")]\n[outputcontrolpoints({})]\n"
        "[patchconstantfunc(\"patchMain\")]\n",
        domain_.word, spacing, topology, vertices);
    stage_.signatureParameters = fmt::format("InputPatch<StageInput, {}> stageInput", stage_.inputVertices);
  }

  void prepareDomain() {
    markVertexArrays(m);
    uint32_t stated = modeValue(m, OutputVertices);
    stage_.inputVertices = countInputVertices(stated != 0 ? stated : domain_.corners);
    copyLevels(atEntry(m), StorageClass::Input);
    if (domain_.mode != Triangles) narrowCoordinate();
    stage_.attributes = fmt::format("[domain(\"{}\")]\n", domain_.word);
    stage_.signatureParameters =
        fmt::format("PatchConstants patchConstants, const OutputPatch<StageInput, {}> input", stage_.inputVertices);
  }

 private:
  bool has(spv::ExecutionMode mode) const {
    return hasMode(m, m.entryPoints[0], mode) || contains(options_.tessellation, mode);
  }

  const Domain& findDomain() const {
    for (const Domain& domain : kDomains) {
      if (hasMode(m, m.entryPoints[0], domain.mode)) return domain;
    }
    for (const Domain& domain : kDomains) {
      if (has(domain.mode)) return domain;
    }
    fail(
        "a tessellation domain that only the other stage states cannot be written in HLSL; use --link, or "
        "give it with --tessellation, as in --tessellation triangles,fractional_odd_spacing,cw");
  }

  // Outputs become static variables, which start at zero.
  void dropZeroInitialisers() {
    for (Id global : m.globals) {
      if (m[global].op != Op::Variable || m[global].operandCount() == 0 || storageAt(m, global) != StorageClass::Output)
        continue;
      if (m[global].operand(0) != zeroConstant(m, storedType(m, global)))
        refuse(m, global, "a tessellation control output with an initialiser");
      m.setOperands(global, {});
    }
  }

  uint32_t countInputVertices(uint32_t usual) const {
    if (options_.patchVertices != 0) return std::min(options_.patchVertices, kMostVertices);
    auto isArrayedInput = [&](Id id) {
      return hasDecoration(m, id, Decoration::PerVertexKHR) && storageAt(m, id) == StorageClass::Input;
    };
    for (Id global : m.globals) {
      uint32_t length = isArrayedInput(global) ? partCount(m, storedType(m, global)) : 0;
      if (length != 0 && length < kMostVertices) return length;
    }
    forEachInstruction(m, [&](Id id) {
      const Inst& inst = m[id];
      if (inst.op == Op::AccessChain && isArrayedInput(inst.operand(0)) && m[inst.operand(1)].op == Op::Constant)
        usual = std::max(usual, std::min(m[inst.operand(1)].literal(0), kMostVertices - 1) + 1);
    });
    return std::min(usual, kMostVertices);
  }

  Id findBuiltIn(BuiltIn builtIn) const {
    auto found = std::ranges::find(m.globals, builtIn, [&](Id global) { return builtInOf(m, global); });
    return found == m.globals.end() ? Id{} : *found;
  }

  // As a private variable, or none.
  Id takeLevels(BuiltIn builtIn) {
    Id variable = findBuiltIn(builtIn);
    if (!variable) return {};
    makePrivate(m, variable);
    m[variable].name = m.strings.intern(builtIn == BuiltIn::TessLevelOuter ? "outerLevels" : "innerLevels");
    return variable;
  }

  // Direct3D has only the levels that the domain uses. Their fields are no globals, or they would be flattened.
  void copyLevels(Builder b, StorageClass storage) {
    for (bool isOuter : {true, false}) {
      Id variable = takeLevels(isOuter ? BuiltIn::TessLevelOuter : BuiltIn::TessLevelInner);
      uint32_t count = isOuter ? domain_.corners : domain_.insideLevels;
      if (count == 0) continue;
      Id field = m.create(Op::Variable,
                          pointerType(m, storage, count == 1 ? floatType(m) : arrayType(m, floatType(m), count)));
      m[field].name = m.strings.intern(isOuter ? "edges" : "inside");
      stage_.perPatch.fields.push_back({field, isOuter ? "SV_TessFactor" : "SV_InsideTessFactor"});

      for (uint32_t i = 0; variable && i < count; ++i) {
        Id from = count == 1 ? field : b.partAddress(field, i);
        Id to = b.partAddress(variable, i);
        if (storage == StorageClass::Output) std::swap(from, to);
        b.store(to, b.load(from));
      }
    }
  }

  void narrowCoordinate() {
    Id coordinate = findBuiltIn(BuiltIn::TessCoord);
    if (!coordinate) return;
    makePrivate(m, coordinate);
    m[coordinate].name = m.strings.intern("domainLocation");
    Builder b = atEntry(m);
    Id pair = b.load(builtInInput(m, BuiltIn::TessCoord, vectorType(m, floatType(m), 2)));
    b.store(coordinate, b.concatenate({pair, floatConstant(m, 0)}));
  }

  Module& m;
  StageInterface& stage_;
  const HlslOptions& options_;
  const Domain& domain_;
};

}  // namespace

void prepareTessellation(Module& m, StageInterface& stage, const EmitOptions& options) {
  Tessellation tessellation(m, stage, options);
  stageOf(m) == spv::ExecutionModel::TessellationControl ? tessellation.prepareHull() : tessellation.prepareDomain();
}

}  // namespace sheen::hlsl
