#pragma once

#include "compiler/source.h"
#include "ir/opt/pipeline.h"

namespace sheen {

// Reads what glslang wrote with its optimiser off, and mends what is wrong with it or refuses it.
// `skippedSwizzle`: glslang said that it left out a matrix swizzle.
Module readGlslangOutput(Words words, SourceLanguage language, bool skippedSwizzle, const PassObserver& afterPass);

}  // namespace sheen
