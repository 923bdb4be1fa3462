#pragma once

#include <string>

#include "restructure/structure.h"

namespace sheen {

// The region trees, with each instruction in the IR's text form and what folding and scoping decided for it.
std::string printRegions(const Module& m, const Structure& structure);

}  // namespace sheen
