#pragma once

#include "ir/module.h"

namespace sheen {

// Removes names, lines and debug information. An entry point keeps its name.
void strip(Module& m);

}  // namespace sheen
