// How good the optimised code is, beside spirv-opt -O's.
#pragma once

#include "bench/inputs.h"

namespace sheen::bench {

// Instructions in function bodies, without lines and debug information.
void reportSizes(const std::string& title, const std::vector<inputs::Input>& modules);

// Fragment and compute shaders, on seeded data.
void reportRunTimes(const std::string& title, const std::vector<inputs::Input>& modules);

}  // namespace sheen::bench
