#version 450
// A ring and its orbiting drops over a tiled floor, as a distance field with soft shadows and one reflection.
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"

layout(push_constant) uniform Frame {
  float time;
  float aspect;
} frame;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 fragColour;

const float FAR = 24.0;
const vec3 TO_SUN = normalize(vec3(0.6, 0.7, -0.4));

float smoothMinimum(float a, float b, float blend) {
  float overlap = max(blend - abs(a - b), 0.0) / blend;
  return min(a, b) - 0.25 * blend * overlap * overlap;
}

float sculpture(vec3 p) {
  p.y -= 1.1;
  p.xz = rotation(0.4 * frame.time) * p.xz;
  float nearest = length(vec2(length(p.xy) - 0.8, p.z)) - 0.18;
  for (int drop = 0; drop < 3; ++drop) {
    float phase = frame.time + float(drop) * 2.0 * PI / 3.0;
    vec3 centre = vec3(0.9 * cos(phase), 0.5 * sin(2.0 * phase), 0.7 * sin(phase));
    nearest = smoothMinimum(nearest, distance(p, centre) - 0.28, 0.35);
  }
  return nearest;
}

vec3 sculptureNormal(vec3 p) {
  const vec2 e = vec2(0.02, 0.0);
  return normalize(vec3(sculpture(p + e.xyy) - sculpture(p - e.xyy), sculpture(p + e.yxy) - sculpture(p - e.yxy),
                        sculpture(p + e.yyx) - sculpture(p - e.yyx)));
}

bool march(vec3 origin, vec3 direction, float limit, out float travelled) {
  travelled = 0.0;
  for (int i = 0; i < 64 && travelled < limit; ++i) {
    float clearance = sculpture(origin + direction * travelled);
    travelled += clearance;
    if (clearance < 0.001) return true;
  }
  return false;
}

float softShadow(vec3 origin) {
  float light = 1.0;
  for (float travelled = 0.1; travelled < 4.0; travelled += 0.125) {
    light = min(light, 5.0 * sculpture(origin + TO_SUN * travelled) / travelled);
    if (light <= 0.0) return 0.0;
  }
  return smoothstep(0.0, 1.0, light);
}

vec3 sky(vec3 direction) {
  vec3 gradient = mix(vec3(0.9, 0.75, 0.65), vec3(0.15, 0.35, 0.8), sqrt(saturate(direction.y)));
  return gradient + vec3(1.0, 0.8, 0.5) * pow(saturate(dot(direction, TO_SUN)), 32.0);
}

Surface floorAt(vec2 p) {
  float tile = smoothstep(-0.1, 0.1, sin(PI * p.x) * sin(PI * p.y));
  return Surface(mix(vec3(0.05, 0.07, 0.1), vec3(0.5), tile), 0.0, vec3(0.0, 1.0, 0.0), 0.5);
}

void main() {
  vec2 screen = (uv * 2.0 - 1.0) * vec2(frame.aspect, -1.0);
  vec3 origin = vec3(0.0, 1.6, -4.0);
  vec3 direction = normalize(vec3(screen, 2.2));
  direction.yz = rotation(0.15) * direction.yz;

  vec3 colour = vec3(0.0);
  vec3 carried = vec3(1.0);
  for (int bounce = 0; bounce < 2; ++bounce) {
    float toFloor = direction.y < 0.0 ? min(-origin.y / direction.y, FAR) : FAR;
    float travelled;
    bool hitsSculpture = march(origin, direction, toFloor, travelled);
    if (!hitsSculpture && toFloor == FAR) break;

    if (!hitsSculpture) travelled = toFloor;
    vec3 p = origin + direction * travelled;
    Surface surface = hitsSculpture ? Surface(vec3(1.0, 0.66, 0.25), 0.8, sculptureNormal(p), 0.45) : floorAt(p.xz);
    vec3 lit = 2.5 * shade(surface, -direction, TO_SUN) * softShadow(p + 0.02 * surface.normal) + 0.12 * surface.albedo;
    float haze = smoothstep(4.0, FAR, travelled);
    colour += carried * mix(lit, sky(direction), haze);

    carried *= (1.0 - haze) * fresnel(reflectanceOf(surface), -dot(direction, surface.normal));
    origin = p + 0.01 * surface.normal;
    direction = reflect(direction, surface.normal);
  }
  fragColour = vec4(linearToSrgb(saturate(colour + carried * sky(direction))), 1.0);
}
