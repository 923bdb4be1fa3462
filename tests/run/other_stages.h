// The shaders that complete a pipeline around the one under test.
#pragma once

#include "tests/run/workload.h"

namespace sheen::test {

// The last two locations stand for built-in variables.
constexpr uint32_t kLocations = kImageSize;
constexpr uint32_t kFacingLocation = kLocations - 2;
constexpr uint32_t kPositionLocation = kLocations - 1;
constexpr uint32_t kQuadCorners = 4;

enum class Scalar : uint8_t { Float, Int, Uint };

// A stage variable's part of one location.
struct Varying {
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t count = 4;
  Scalar scalar = Scalar::Float;
  std::string_view interpolation;  // as GLSL spells it
};

// Covers the attachments with a quad. `bits` has four words for each corner of each output.
Words quadVertexShader(const std::vector<Varying>& outputs, const Words& bits);

// These two draw the bits of a vertex shader's outputs: a column for each vertex, and a row for each location.
Words plottingGeometryShader(const std::vector<Varying>& inputs);
Words plottingFragmentShader();

// Writes all the locations of each pixel to the storage buffer at binding 0.
Words recordingFragmentShader(const std::vector<Varying>& inputs);

}  // namespace sheen::test
