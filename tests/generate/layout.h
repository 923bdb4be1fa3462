#pragma once

#include <cstdint>
#include <string>

namespace sheen::test {

struct LayoutProgram {
  std::string assembly;    // SPIR-V 1.4
  bool isStandard = true;  // both buffers are std140, std430 or scalar
};

// A compute shader that copies a random type, whole and in parts, between two buffers that lay it out differently.
LayoutProgram generateLayoutProgram(uint32_t seed);

}  // namespace sheen::test
