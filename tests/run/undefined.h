// Other readings of a module that are as right as the driver's. Results that change under them are not defined.
#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// Each variable without an initialiser starts with these bits in each of its numbers, and so does each OpUndef.
Words withUndefinedValues(const Words& spirv, uint32_t bits);

// Two modules that bring an index that is out of bounds to different places inside. None if spirv-opt cannot.
std::vector<Words> withIndicesInBounds(const Words& spirv);

}  // namespace sheen::test
