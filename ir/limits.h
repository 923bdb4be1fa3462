#pragma once

#include <cstdint>

// Past these, a module is refused. They also bound every recursion that the input drives.
namespace sheen::limits {

// The first four are SPIR-V's own universal limits.
constexpr uint32_t kIdBound = 4'194'303;
constexpr uint32_t kControlNesting = 1023;
constexpr uint32_t kTypeNesting = 255;
constexpr uint32_t kOperands = 65'535;
constexpr uint32_t kInstructions = 16'000'000;
constexpr uint32_t kIncludeDepth = 200;
constexpr uint32_t kFileBytes = 256 << 20;

}  // namespace sheen::limits
