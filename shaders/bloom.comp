#version 450
// Keeps what is bright and blurs it. Each workgroup reads its tile once, and runs both passes in shared memory.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

const int TILE = 8;
const int RADIUS = 4;
const int SPAN = TILE + 2 * RADIUS;

layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba32f) uniform writeonly image2D glow;

layout(push_constant) uniform Settings {
  float threshold;
  float knee;
  float spread;
} settings;

shared vec3 highlights[SPAN][SPAN];
shared vec3 blurredRows[SPAN][TILE];

// The knee fades a highlight in, so that it does not flicker as it crosses the threshold.
vec3 highlight(vec3 colour) {
  float excess = luminance(colour) - settings.threshold;
  float eased = clamp(excess + settings.knee, 0.0, 2.0 * settings.knee);
  return colour * max(excess, eased * eased / (4.0 * settings.knee + 1e-4)) / max(luminance(colour), 1e-4);
}

void main() {
  ivec2 local = ivec2(gl_LocalInvocationID.xy);
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * TILE - RADIUS;
  ivec2 lastTexel = textureSize(scene, 0) - 1;
  for (int y = local.y; y < SPAN; y += TILE) {
    for (int x = local.x; x < SPAN; x += TILE) {
      highlights[y][x] = highlight(texelFetch(scene, clamp(corner + ivec2(x, y), ivec2(0), lastTexel), 0).rgb);
    }
  }

  float weights[2 * RADIUS + 1];
  float totalWeight = 0.0;
  for (int i = 0; i < weights.length(); ++i) {
    float deviations = float(i - RADIUS) / (0.5 + settings.spread * float(RADIUS));
    weights[i] = exp(-0.5 * deviations * deviations);
    totalWeight += weights[i];
  }
  barrier();

  for (int y = local.y; y < SPAN; y += TILE) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < weights.length(); ++i) sum += weights[i] * highlights[y][local.x + i];
    blurredRows[y][local.x] = sum / totalWeight;
  }
  barrier();

  vec3 sum = vec3(0.0);
  for (int i = 0; i < weights.length(); ++i) sum += weights[i] * blurredRows[local.y + i][local.x];
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(glow)))) imageStore(glow, pixel, vec4(sum / totalWeight, 1.0));
}
