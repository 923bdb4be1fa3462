#pragma once

#include "restructure/structure.h"

namespace sheen {

// The first loop that plainly has no way out, if there is one. A kill does not count as one.
Id findEndlessLoop(const Module& m, const Structure& structure);

}  // namespace sheen
