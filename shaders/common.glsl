// Small pieces that the GLSL shaders share.
#ifndef COMMON_GLSL
#define COMMON_GLSL

const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }

float luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }

vec3 linearToSrgb(vec3 colour) {
  vec3 curve = 1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055;
  return mix(curve, 12.92 * colour, lessThan(colour, vec3(0.0031308)));
}

mat2 rotation(float angle) {
  float c = cos(angle), s = sin(angle);
  return mat2(c, s, -s, c);
}

// On integers, so that every driver gives the same noise.
uint scramble(uint x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

// From 0 up to 1.
float random(inout uint state) {
  state = scramble(state + 0x9e3779b9u);
  return float(state >> 8) / 16777216.0;
}

float cellNoise(ivec2 cell) {
  uint state = uint(cell.x) + scramble(uint(cell.y));
  return random(state);
}

float valueNoise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, fract(p));
  float below = mix(cellNoise(cell), cellNoise(cell + ivec2(1, 0)), t.x);
  float above = mix(cellNoise(cell + ivec2(0, 1)), cellNoise(cell + ivec2(1, 1)), t.x);
  return mix(below, above, t.y);
}

#endif
