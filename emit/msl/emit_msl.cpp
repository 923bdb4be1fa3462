#include "emit/msl/emit_msl.h"

#include "emit/lower/barriers.h"
#include "emit/lower/calls.h"
#include "emit/lower/expansions.h"
#include "emit/lower/globals.h"
#include "emit/lower/instructions.h"
#include "emit/lower/pointers.h"
#include "emit/msl/half_precision.h"
#include "emit/msl/operations.h"
#include "emit/msl/printer.h"
#include "ir/analysis/call_graph.h"
#include "ir/entry_point.h"

namespace sheen {
namespace {

void requireStage(const Module& m) {
  using enum spv::ExecutionModel;
  spv::ExecutionModel stage = stageOf(m, m.entryPoints[0]);
  if (!contains(std::array{Vertex, Fragment, GLCompute, TaskEXT, MeshEXT}, stage))
    fail("the {} stage cannot be written in MSL", spv::nameOf(stage));
}

// Only the entry point can end the invocation, and no reference binds to a vector's component.
void inlineWhatCannotBeCalled(Module& m) {
  if (m.functions.size() < 2) return;
  IdMap<FunctionEffects> effects;
  if (m.mayHaveAny({Op::Kill, Op::TerminateInvocation, Op::EmitMeshTasksEXT})) effects = findFunctionEffects(m);
  simplifyCalls(m, [&](Id call) {
    return effects.get(calleeOf(m[call])).kills || msl::passesStorageImage(m, call) ||
           msl::passesResourceArray(m, call) || std::ranges::any_of(callArguments(m[call]), [&](Id argument) {
             return msl::isVectorComponent(m, argument);
           });
  });
}

}  // namespace

std::string emitMsl(Module& m, uint32_t version, EmitContext& context) {
  msl::Prelude prelude{.platform = context.options.metal.platform, .requestedVersion = version};
  requireStage(m);
  inlineWhatCannotBeCalled(m);
  if (context.options.metal.hasHalfMediump) msl::narrowRelaxedFloats(m);
  splitCombinedSamplers(m);                          // a texture and its sampler are two arguments
  msl::Textures textures(m);                         // depth and access are part of a texture's type
  expandMatrixInverses(m);                           // there is no `inverse`
  msl::Stage stage(m, prelude, context.hostValues);  // inputs and outputs are structs and parameters
  msl::mergeBarriers(m);                             // a fence alone needs 3.2
  msl::storeWorkgroupInitialisers(m);                // `threadgroup` variables cannot have one
  msl::storeSharedBooleansAsNumbers(m);              // `threadgroup bool` has crashed Metal's compiler
  moveCoherenceToVariables(m);
  lowerPhysicalPointers(m);
  std::vector<PlacedResource> slots = msl::placeResources(m, context);
  msl::SizeIndices sizes = msl::lowerArrayLengths(m, slots, context.hostValues);  // a buffer does not know its size
  msl::lowerBuffers(m);  // there are no offsets or strides to declare
  msl::OperationLowering lowerOperation(m, stage, prelude);
  lowerInstructions(m, [&](Builder& b, Id id) {
    if (m[id].op == Op::IsNan || m[id].op == Op::IsInf) prelude.needFlag(msl::kExactMath);
    return msl::isImageOp(m[id].op) ? msl::lowerImageOp(b, id, textures, stage, prelude) : lowerOperation(b, id);
  });
  stage.returnOutputs();

  msl::PassedGlobals globals(m, stage, slots);  // there are no global variables
  nameConstantAggregates(m);                    // a table is printed once

  Structure structure = restructure(m);
  msl::MslPrinter printer(m, structure, {stage, textures, globals, slots, sizes, context.entryPointName("main0")},
                          prelude);
  printer.observer = context.options.observer;
  std::string text = printer.print();
  context.slots.report(m, [&](Id resource) { return printer.argumentName(resource); });
  context.describe(prelude.version(), context.entryPointName("main0"), prelude.flags);
  return text;
}

}  // namespace sheen
