#pragma once

#include "restructure/structure.h"

namespace sheen {

// Once folding has said what is a statement: moves each loop's start, test and step into its header where they fit,
// and drops the arms and simple regions that have nothing to print.
void shapeLoops(const Module& m, Structure& structure);

}  // namespace sheen
