#version 450
// An evening sky: layers of warped noise, each shaded by how much cloud lies between it and the sun.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(push_constant) uniform Weather {
  vec2 wind;
  float time;
  float cover;
} weather;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 fragColour;

const vec2 SUN = vec2(0.7, 0.85);

float fractalNoise(vec2 p, int octaves) {
  float sum = 0.0;
  float amplitude = 0.5;
  for (int octave = 0; octave < octaves; ++octave) {
    sum += amplitude * valueNoise(p);
    p = rotation(0.6) * p * 2.02;
    amplitude *= 0.5;
  }
  return sum;
}

float density(vec2 p) {
  vec2 warp = vec2(fractalNoise(p + 3.1, 2), fractalNoise(p - 7.7, 2));
  return smoothstep(0.0, 0.4, fractalNoise(p + 0.6 * warp, 5) - 0.7 + 0.5 * weather.cover);
}

void main() {
  float glow = exp(-4.0 * distance(uv, SUN));
  vec3 colour = mix(vec3(0.03, 0.09, 0.3), vec3(0.9, 0.35, 0.15), uv.y * uv.y) + vec3(1.0, 0.7, 0.3) * glow;

  // From the highest layer down, so that nearer clouds cover farther ones.
  for (int layer = 2; layer >= 0; --layer) {
    float height = 1.5 + float(layer);
    vec2 p = vec2(uv.x - 0.5, 1.0) * height / (1.3 - uv.y) + weather.wind * weather.time / height;
    float thickness = density(p);
    if (thickness == 0.0) continue;
    float sunlight = exp(-2.5 * density(p + 0.25 * (SUN - uv)));
    vec3 cloud = mix(vec3(0.1, 0.08, 0.16), vec3(1.0, 0.6, 0.45) * (0.8 + glow), sunlight);
    colour = mix(colour, cloud, 0.85 * thickness);
  }
  fragColour = vec4(linearToSrgb(saturate(colour)), 1.0);
}
