#include "emit/glsl/emit_glsl.h"

#include "emit/glsl/built_ins.h"
#include "emit/glsl/images.h"
#include "emit/glsl/opengl/passes.h"
#include "emit/glsl/operations.h"
#include "emit/glsl/printer.h"
#include "emit/glsl/raw_blocks.h"
#include "emit/glsl/stages.h"
#include "emit/lower/barriers.h"
#include "emit/lower/calls.h"
#include "emit/lower/globals.h"
#include "emit/lower/instructions.h"
#include "emit/lower/opengl_source.h"
#include "emit/lower/pointers.h"
#include "restructure/endless_loops.h"

namespace sheen {
namespace {

using namespace glsl;

void lowerForOpenGl(Module& m, Prelude& prelude, HostValues& host) {
  inferImageAccess(m);                              // most formats cannot be both read and written
  dropUnusedMisfits(m, prelude);                    // what is not used must not raise the version
  supplyDrawParameters(m, prelude, host);           // gl_InstanceID leaves out the base
  if (prelude.dialect.isEs()) dropIgnoredDepth(m);  // ES refuses the store
  deferDemotion(m);                                 // `discard` ends the invocation
  makeVaryingsLink(m, prelude);                     // stages are matched by names too
  reverseTessellationOrder(m);                      // the domain is upside down
}

}  // namespace

std::string emitGlsl(Module& m, Dialect dialect, EmitContext& context) {
  const GlOptions& options = context.options.gl;
  Prelude prelude(m, dialect, options.usesRareFeatures);
  ImageLowering images(m, prelude);
  bool isOpenGl = !dialect.isVulkan();
  requireStage(m, prelude);
  if (!isOpenGl) context.slots.placeDescriptors(m);

  simplifyCalls(m, [&](Id call) { return images.needsInlining(call); });  // `inout` copies; not every handle is passed
  indexControlPointsByInvocation(m);                                      // nothing else may index a store to one
  exposeTopLevelCalls(m);           // interlocks and a patch's barriers must stand at the top level of main
  storeOutputInitialisers(m);       // outputs cannot have initialisers
  splitBuiltInBlocks(m);            // built-ins are used by their own names
  flattenHostVaryings(m, dialect);  // attributes and colours cannot be structs
  locateRayPayloads(m);             // a trace names its payload by location
  moveCoherenceToVariables(m);      // `coherent` qualifies declarations
  markNonUniformIndices(m);         // nonuniformEXT goes on the index
  IdMap<Pair> pairs = isOpenGl ? combineSamplers(m) : IdMap<Pair>();
  if (isOpenGl) lowerForOpenGl(m, prelude, context.hostValues);
  IdMap<BlockLayout> layouts = lowerUndeclarableBlocks(m, prelude, isOpenGl && options.hasPlainUniforms);
  if (dialect.isEs()) keepHighPrecision(m);
  adoptBuiltIns(m, prelude);  // GLSL fixes their names, signedness and blocks
  lowerPhysicalPointers(m);   // a reference cannot point into a block
  lowerInstructions(m, [&](Builder& b, Id id) {
    uint32_t firstNew = m.idBound();
    Id lowered = isOpenGl ? lowerForVersion(b, id, prelude) : Id{};
    if (!lowered) lowered = isImageOp(m[id].op) ? images.lower(b, id) : lowerOperation(b, id, prelude);
    if (lowered.index >= firstNew && m[lowered].parent && m[id].has(Flag::RelaxedPrecision))
      m[lowered].flags.add(Flag::RelaxedPrecision);
    return lowered;
  });
  images.dropReplacedSamplers();
  if (isOpenGl) assignUnits(m, context, pairs);
  nameConstantAggregates(m);  // a table is printed once
  pinSpecialisedLookUps(m);

  Structure structure = restructure(m);
  if (dialect.isEs() && !prelude.has(feature::kEndlessLoops)) {
    if (Id loop = findEndlessLoop(m, structure)) prelude.require(feature::kEndlessLoops, loop);
  }
  GlslPrinter printer(m, structure, prelude, layouts, options);
  printer.observer = context.options.observer;
  std::string text = printer.print();
  context.slots.report(m, [&](Id resource) { return printer.nameForHost(resource); });
  context.describe(dialect.version / 10, "main");
  return text;
}

}  // namespace sheen
