#pragma once

#include <cstdint>

// Past these, a module is refused. They also bound every recursion that the input drives.
namespace sheen::limits {

// The first four are SPIR-V's own universal limits.
constexpr uint32_t kIdBound = 4'194'303;
constexpr uint32_t kControlNesting = 1023;
constexpr uint32_t kTypeNesting = 255;
constexpr uint32_t kOperands = 65'535;
// Members of a struct, with those of the structs in it; and of an input or output, with each element of its arrays.
constexpr uint32_t kMembers = 1 << 20;
constexpr uint32_t kInterfaceParts = 1 << 16;
constexpr uint32_t kBinding = UINT32_MAX - 1;  // or set; the last number marks what sheen itself adds
constexpr uint32_t kInstructions = 16'000'000;
constexpr uint32_t kIncludeDepth = 200;
constexpr uint32_t kFileBytes = 256 << 20;
// Of GLSL and HLSL. A file counts each time that it is included.
constexpr uint32_t kSourceBytes = 16 << 20;
constexpr uint32_t kInclusions = 20'000;
constexpr uint32_t kBracketNesting = 4096;
constexpr uint32_t kExpressionOperators = 200'000;
constexpr uint32_t kElseIfs = 20'000;
constexpr uint32_t kStatementCommas = 250'000;

}  // namespace sheen::limits
