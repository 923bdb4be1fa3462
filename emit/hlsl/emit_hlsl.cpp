#include "emit/hlsl/emit_hlsl.h"

#include "emit/hlsl/aggregates.h"
#include "emit/hlsl/control_flow.h"
#include "emit/hlsl/execution_modes.h"
#include "emit/hlsl/images.h"
#include "emit/hlsl/operations.h"
#include "emit/hlsl/printer.h"
#include "emit/hlsl/raw_buffers.h"
#include "emit/lower/barriers.h"
#include "emit/lower/calls.h"
#include "emit/lower/expansions.h"
#include "emit/lower/globals.h"
#include "emit/lower/instructions.h"

namespace sheen {

std::string emitHlsl(Module& m, uint32_t version) {
  using namespace hlsl;
  Requirements needs(version);

  checkExecutionModes(m, needs);
  refusePhysicalPointers(m);
  exitAfterDiscards(m);                                                   // `discard` keeps running
  simplifyCalls(m, [&](Id call) { return isArray(m, m.typeOf(call)); });  // `inout` copies; no array is returned
  expandMatrixInverses(m);                                                // there is no inverse()
  moveCoherenceToVariables(m);                                            // `globallycoherent` qualifies declarations
  markNonUniformIndices(m);                                               // NonUniformResourceIndex goes on the index
  ImageLowering images(m, needs);                                         // textures and samplers are apart
  StageInterface stage = buildStageInterface(m, needs);                   // inputs and outputs have semantics
  Padding padding = lowerBuffers(m, needs);                               // a cbuffer has packing rules of its own
  lowerInstructions(
      m, [&](Builder& b, Id id) { return isImageOp(m[id].op) ? images.lower(b, id) : lowerOperation(b, id, needs); });
  nameConstantAggregates(m);  // braces can only initialise
  nameZeroArrays(m);          // likewise

  Structure structure = restructure(m);
  refuseEndlessLoops(m, structure);
  return HlslPrinter(m, structure, {stage, padding, images.sampling()}, needs).print();
}

}  // namespace sheen
