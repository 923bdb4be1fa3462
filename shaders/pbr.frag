#version 450
// Physically based shading: a shadowed sun, point lights and a prefiltered environment.
#extension GL_GOOGLE_include_directive : require
#include "brdf.glsl"
#include "scene.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow sunShadow;
layout(set = 0, binding = 2) uniform samplerCube environment;  // rougher with each mip level
layout(set = 0, binding = 3) uniform sampler2D splitSum;

layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform sampler2D finishMap;  // occlusion, roughness, metallic

layout(push_constant) uniform Material {
  vec4 baseColour;
  vec3 emission;
  float normalStrength;
  float roughness;
  float metallic;
} material;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 sunPosition;

layout(location = 0) out vec4 fragColour;

vec3 bumpedNormal() {
  vec3 normal = normalize(worldNormal);
  vec3 tangent = normalize(worldTangent.xyz - normal * dot(normal, worldTangent.xyz));
  vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
  bump.xy *= material.normalStrength;
  return normalize(mat3(tangent, cross(normal, tangent) * worldTangent.w, normal) * bump);
}

float sunVisibility() {
  vec3 projected = sunPosition.xyz / sunPosition.w;
  vec2 centre = projected.xy * 0.5 + 0.5;
  vec2 texel = 1.0 / vec2(textureSize(sunShadow, 0));
  float lit = 0.0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) lit += textureLod(sunShadow, vec3(centre + vec2(x, y) * texel, projected.z), 0.0);
  }
  return lit / 9.0;
}

vec3 pointLighting(Surface surface, vec3 toEye) {
  vec3 total = vec3(0.0);
  for (int i = 0; i < min(scene.lightCount, MAX_LIGHTS); ++i) {
    PointLight light = scene.lights[i];
    vec3 offset = light.position - worldPosition;
    float reach = length(offset);
    if (reach >= light.range) continue;
    float window = 1.0 - pow(reach / light.range, 4.0);
    float falloff = window * window / (reach * reach + 0.01);
    total += shade(surface, toEye, offset / reach) * light.colour * light.intensity * falloff;
  }
  return total;
}

vec3 ambientLighting(Surface surface, vec3 toEye) {
  float roughestLevel = log2(float(textureSize(environment, 0).x));
  vec3 irradiance = textureLod(environment, surface.normal, roughestLevel).rgb;
  vec3 mirrored = textureLod(environment, reflect(-toEye, surface.normal), surface.roughness * roughestLevel).rgb;
  vec2 response = texture(splitSum, vec2(saturate(dot(surface.normal, toEye)), surface.roughness)).rg;
  return irradiance * surface.albedo * (1.0 - surface.metallic) + mirrored * (reflectanceOf(surface) * response.x + response.y);
}

void main() {
  vec4 base = material.baseColour * texture(albedoMap, uv);
  vec3 finish = texture(finishMap, uv).rgb;
  Surface surface = Surface(base.rgb, material.metallic * finish.b, bumpedNormal(), material.roughness * finish.g);
  vec3 toEye = normalize(scene.eye - worldPosition);

  vec3 radiance = material.emission + ambientLighting(surface, toEye) * finish.r;
  radiance += shade(surface, toEye, normalize(scene.toSun)) * scene.sunColour * sunVisibility();
  radiance += pointLighting(surface, toEye);
  fragColour = vec4(radiance * scene.exposure, base.a);
}
