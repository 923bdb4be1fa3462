#pragma once

#include "compiler/source.h"
#include "ir/opt/pipeline.h"

namespace sheen {

// These read what glslang wrote with its optimiser off, and mend what is wrong with it or refuse it.
Module readGlslOutput(Words words);
// `skippedSwizzle`: glslang said that it left out a matrix swizzle.
Module readHlslOutput(Words words, const SourceOptions& options, bool skippedSwizzle, const PassObserver& afterPass);

}  // namespace sheen
