#pragma once

#include <cstdint>
#include <string>

namespace sheen::test {

// A compute shader that copies a random type, whole and in parts, between two buffers that lay it out differently.
// It is the assembly of SPIR-V 1.4.
std::string generateLayoutProgram(uint32_t seed);

}  // namespace sheen::test
