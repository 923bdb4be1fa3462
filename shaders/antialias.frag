#version 450
// Smooths stair steps in a finished image: finds each edge, walks to its ends, and blends across it.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(binding = 0) uniform sampler2D image;

layout(push_constant) uniform Settings {
  float contrastThreshold;
  float subpixelAmount;
} settings;

layout(location = 0) out vec4 fragColour;

const int SEARCH_STEPS = 6;
const float STRIDES[SEARCH_STEPS] = float[](1.0, 1.0, 1.5, 2.0, 4.0, 8.0);

vec4 colourAt(vec2 pixel) { return textureLod(image, pixel / vec2(textureSize(image, 0)), 0.0); }
float brightnessAt(vec2 pixel) { return sqrt(luminance(colourAt(pixel).rgb)); }

// Gives how far the edge runs, and how the brightness has changed where it ends.
float walkEdge(vec2 start, vec2 along, float edgeBrightness, float tolerance, out float change) {
  float walked = 0.0;
  int i = 0;
  do {
    walked += STRIDES[i];
    change = brightnessAt(start + along * walked) - edgeBrightness;
  } while (abs(change) < tolerance && ++i < SEARCH_STEPS);
  return walked;
}

void main() {
  vec2 pixel = gl_FragCoord.xy;
  mat3 around;
  float darkest = 1.0, brightest = 0.0, mean = 0.0;
  for (int x = 0; x < 3; ++x) {
    for (int y = 0; y < 3; ++y) {
      around[x][y] = brightnessAt(pixel + vec2(x - 1, y - 1));
      darkest = min(darkest, around[x][y]);
      brightest = max(brightest, around[x][y]);
      mean += around[x][y] / 9.0;
    }
  }
  float centre = around[1][1];
  float contrast = brightest - darkest;
  if (contrast <= 0.25 * settings.contrastThreshold * brightest) {
    fragColour = colourAt(pixel);
    return;
  }

  const vec3 CURVATURE = vec3(1.0, -2.0, 1.0), WEIGHTS = vec3(1.0, 2.0, 1.0);
  bool isHorizontal = dot(abs(CURVATURE * around), WEIGHTS) >= dot(abs(around * CURVATURE), WEIGHTS);
  vec2 across = isHorizontal ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
  float before = isHorizontal ? around[1][0] : around[0][1];
  float other = isHorizontal ? around[1][2] : around[2][1];
  if (abs(before - centre) > abs(other - centre)) {
    other = before;
    across = -across;
  }

  float edgeBrightness = 0.5 * (centre + other);
  float tolerance = 0.25 * abs(other - centre);
  float forwardChange, backwardChange;
  float forward = walkEdge(pixel + 0.5 * across, across.yx, edgeBrightness, tolerance, forwardChange);
  float backward = walkEdge(pixel + 0.5 * across, -across.yx, edgeBrightness, tolerance, backwardChange);

  // Only the side that the nearer end steps towards is blended.
  bool stepsHere = ((forward < backward ? forwardChange : backwardChange) < 0.0) != (centre < edgeBrightness);
  float edgeBlend = stepsHere ? 0.5 - min(forward, backward) / (forward + backward) : 0.0;
  float speckBlend = settings.subpixelAmount * smoothstep(0.0, 1.0, abs(mean - centre) / contrast);
  fragColour = colourAt(pixel + across * max(edgeBlend, speckBlend * speckBlend));
}
