#include "emit/hlsl/emit_hlsl.h"

#include "emit/hlsl/aggregates.h"
#include "emit/hlsl/control_flow.h"
#include "emit/hlsl/execution_modes.h"
#include "emit/hlsl/fxc.h"
#include "emit/hlsl/images.h"
#include "emit/hlsl/operations.h"
#include "emit/hlsl/overflow.h"
#include "emit/hlsl/printer.h"
#include "emit/hlsl/raw_buffers.h"
#include "emit/lower/barriers.h"
#include "emit/lower/calls.h"
#include "emit/lower/expansions.h"
#include "emit/lower/globals.h"
#include "emit/lower/instructions.h"
#include "ir/analysis/call_graph.h"

namespace sheen {
namespace {

// No function can return an array, and a storage image would lose `globallycoherent` as an argument.
bool mustInline(const Module& m, Id call) {
  auto isStorageImage = [&](Id argument) {
    Id type = innermostElement(m, isPointer(m, m.typeOf(argument)) ? storedType(m, argument) : m.typeOf(argument));
    return m[type].op == Op::TypeImage && imageType(m, type).storage;
  };
  Ids arguments = callArguments(m[call]);
  return isArray(m, m.typeOf(call)) || std::any_of(arguments.begin(), arguments.end(), isStorageImage);
}

void prepareForFxc(Module& m, hlsl::Requirements& needs) {
  hlsl::findNeedsAboveModel5(m, needs);
  hlsl::expandSwitches(m);
  hlsl::fitControlFlow(m, needs);
}

}  // namespace

std::string emitHlsl(Module& m, uint32_t version, EmitContext& context) {
  using namespace hlsl;
  Requirements needs(version, context);

  checkStage(m, needs);
  refusePhysicalPointers(m);
  exitAfterDiscards(m);  // `discard` keeps running
  IdMap<bool> isBound = findFunctionsBoundToMain(m);
  simplifyCalls(m, [&](Id call) { return isBound.get(calleeOf(m[call])) || mustInline(m, call); });  // `inout` copies
  expandMatrixInverses(m);      // there is no inverse()
  moveCoherenceToVariables(m);  // `globallycoherent` qualifies declarations
  markNonUniformIndices(m);     // NonUniformResourceIndex goes on the index
  dropUnusedAtomicResults(m);   // they are out parameters
  if (needs.isForFxc()) prepareForFxc(m, needs);
  ImageLowering images(m, needs);                        // textures and samplers are apart
  StageInterface stage = buildStageInterface(m, needs);  // inputs and outputs have semantics
  Padding padding = lowerBuffers(m, needs);              // a cbuffer has packing rules of its own
  lowerInstructions(
      m, [&](Builder& b, Id id) { return isImageOp(m[id].op) ? images.lower(b, id) : lowerOperation(b, id, needs); });
  if (needs.isForFxc()) expandIndexedStores(m);
  constructInVariables(m);    // braces can only initialise
  nameConstantAggregates(m);  // likewise
  nameZeroArrays(m);          // likewise
  wrapSignedArithmetic(m);    // signed overflow is undefined
  dropImplicitSplats(m);      // a scalar widens by itself

  IdMap<Register> registers = assignRegisters(m, stage, needs);
  Structure structure = restructure(m);
  refuseEndlessLoops(m, structure);
  HlslPrinter printer(m, structure, {stage, padding, images.sampling(), registers}, needs);
  printer.observer = context.options.observer;
  std::string text = printer.print();
  context.slots.report(m, [&](Id resource) { return printer.resourceName(resource); });
  context.describe(needs.shaderModel(m), context.entryPointName("main"), needs.flags());
  return text;
}

}  // namespace sheen
