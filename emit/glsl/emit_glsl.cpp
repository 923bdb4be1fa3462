#include "emit/glsl/emit_glsl.h"

#include "emit/glsl/built_ins.h"
#include "emit/glsl/images.h"
#include "emit/glsl/operations.h"
#include "emit/glsl/printer.h"
#include "emit/lower/barriers.h"
#include "emit/lower/calls.h"
#include "emit/lower/globals.h"
#include "emit/lower/instructions.h"
#include "emit/lower/pointers.h"

namespace sheen {

std::string emitGlsl(Module& m, EmitContext& context) {
  context.slots.placeDescriptors(m);
  glsl::Prelude prelude;
  if (m.debug.writesLines) prelude.enable("GL_GOOGLE_cpp_style_line_directive");
  glsl::ImageLowering images(m, prelude);

  simplifyCalls(m,
                [&](Id call) { return images.needsInlining(call); });  // `inout` copies; some handles cannot be passed
  glsl::exposeInterlock(m);                                            // it must stand at the top level of main
  storeOutputInitialisers(m);                                          // outputs cannot have initialisers
  splitBuiltInBlocks(m);                                               // built-ins are used by their own names
  glsl::retypeBuiltIns(m);                                             // GLSL fixes their signedness
  moveCoherenceToVariables(m);                                         // `coherent` qualifies declarations
  markNonUniformIndices(m);                                            // nonuniformEXT goes on the index
  lowerPhysicalPointers(m);                                            // a reference cannot point into a block
  lowerInstructions(m, [&](Builder& b, Id id) {
    return glsl::isImageOp(m[id].op) ? images.lower(b, id) : glsl::lowerOperation(b, id, prelude);
  });
  images.dropReplacedSamplers();
  nameConstantAggregates(m);  // a table is printed once
  glsl::pinSpecialisedLookUps(m);

  Structure structure = restructure(m);
  glsl::GlslPrinter printer(m, structure, prelude);
  std::string text = printer.print();
  context.slots.report(m, [&](Id resource) { return printer.resourceName(resource); });
  context.describe(460, "main");
  return text;
}

}  // namespace sheen
