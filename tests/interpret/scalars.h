// The instructions that work on each component by itself.
#pragma once

#include <cstdint>

namespace sheen::test::interpreter {

constexpr uint32_t kGarbage = 0x4BAD1DEB;

// An instruction of GLSL.std.450 has this added to its number.
constexpr uint32_t kExtended = 1 << 16;

// Booleans are 0 and 1. Throws CannotRun for an instruction that it lacks.
uint32_t computeScalar(uint32_t op, uint32_t a, uint32_t b, uint32_t c);

}  // namespace sheen::test::interpreter
