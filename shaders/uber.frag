#version 450
// One material shader for many pipelines: specialisation constants choose its features.
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"

const int UNLIT = 0, TOON = 1, PHYSICAL = 2;

layout(constant_id = 0) const int LIGHTING = PHYSICAL;
layout(constant_id = 1) const int LIGHT_COUNT = 2;
layout(constant_id = 2) const int PARALLAX_STEPS = 0;
layout(constant_id = 3) const bool HAS_NORMAL_MAP = true;
layout(constant_id = 4) const bool HAS_ALPHA_TEST = false;
layout(constant_id = 5) const bool HAS_FOG = false;
layout(constant_id = 6) const float TOON_BANDS = 4.0;

struct Light {
  vec4 position;  // a direction if w is 0
  vec4 colour;
};

layout(set = 0, binding = 0) uniform Frame {
  vec3 eye;
  float fogDensity;
  vec3 fogColour;
  vec3 ambient;
  Light lights[8];
} frame;

layout(set = 1, binding = 0) uniform Material {
  vec4 tint;
  float roughness;
  float metallic;
  float depth;
  float alphaCutoff;
} material;

layout(set = 1, binding = 1) uniform sampler materialSampler;
layout(set = 1, binding = 2) uniform texture2D albedoMap;
layout(set = 1, binding = 3) uniform texture2D reliefMap;  // a normal, and depth in alpha

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec2 texCoord;
layout(location = 2) in mat3 tangentFrame;

layout(location = 0) out vec4 fragColour;

// Follows the eye's ray down through the relief, and interpolates between the steps on either side of the surface.
vec2 parallax(vec2 uv, vec3 toEye) {
  float layer = 1.0 / float(max(PARALLAX_STEPS, 1));
  vec2 stride = 0.1 * material.depth * layer * toEye.xy / max(abs(toEye.z), 0.3);
  float previousGap = 0.0;
  for (int i = 0; i < PARALLAX_STEPS; ++i) {
    float gap = textureLod(sampler2D(reliefMap, materialSampler), uv, 0.0).a - float(i) * layer;
    if (gap < 0.0) return uv + stride * gap / (gap - previousGap);
    previousGap = gap;
    uv -= stride;
  }
  return uv;
}

vec3 respond(Surface surface, vec3 toEye, vec3 toLight) {
  switch (LIGHTING) {
    case TOON: {
      float bands = saturate(dot(surface.normal, toLight)) * TOON_BANDS;
      float stepped = (floor(bands) + smoothstep(0.8, 1.0, fract(bands))) / TOON_BANDS;
      float rim = smoothstep(0.6, 0.8, 1.0 - abs(dot(surface.normal, toEye)));
      return (surface.albedo + rim) * stepped;
    }
    case PHYSICAL:
      return shade(surface, toEye, toLight);
    default:
      return vec3(0.0);
  }
}

void main() {
  vec3 toEye = normalize(frame.eye - worldPosition);
  vec2 uv = PARALLAX_STEPS > 0 ? parallax(texCoord, toEye * tangentFrame) : texCoord;
  vec4 base = material.tint * texture(sampler2D(albedoMap, materialSampler), uv);

  vec3 normal = tangentFrame[2];
  if (HAS_NORMAL_MAP) normal = tangentFrame * (texture(sampler2D(reliefMap, materialSampler), uv).xyz * 2.0 - 1.0);
  if (HAS_ALPHA_TEST && base.a < material.alphaCutoff * material.tint.a) discard;

  vec3 colour = base.rgb;
  if (LIGHTING != UNLIT) {
    Surface surface = Surface(base.rgb, material.metallic, normalize(normal), material.roughness);
    colour *= frame.ambient;
    for (int i = 0; i < LIGHT_COUNT; ++i) {
      vec3 offset = frame.lights[i].position.xyz - worldPosition * frame.lights[i].position.w;
      colour += respond(surface, toEye, normalize(offset)) * frame.lights[i].colour.rgb / (1.0 + dot(offset, offset));
    }
  }
  if (HAS_FOG) colour = mix(frame.fogColour, colour, exp(-frame.fogDensity * distance(frame.eye, worldPosition)));
  fragColour = vec4(colour, base.a);
}
