// The metallic-roughness model: a GGX lobe over a Lambertian base.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "common.glsl"

struct Surface {
  vec3 albedo;
  float metallic;
  vec3 normal;
  float roughness;
};

vec3 reflectanceOf(Surface surface) { return mix(vec3(0.04), surface.albedo, surface.metallic); }

vec3 fresnel(vec3 reflectance, float cosine) { return mix(reflectance, vec3(1.0), pow(1.0 - saturate(cosine), 5.0)); }

float distribution(float nDotH, float alpha) {
  float spread = nDotH * nDotH * (alpha * alpha - 1.0) + 1.0;
  return alpha * alpha / (PI * spread * spread);
}

// Smith's height-correlated masking, with the specular term's denominator folded in.
float visibility(float nDotV, float nDotL, float alpha) {
  float view = nDotL * sqrt(mix(nDotV * nDotV, 1.0, alpha * alpha));
  float light = nDotV * sqrt(mix(nDotL * nDotL, 1.0, alpha * alpha));
  return 0.5 / max(view + light, 1e-4);
}

// How much of the light that arrives from `toLight` leaves towards `toEye`.
vec3 shade(Surface surface, vec3 toEye, vec3 toLight) {
  float nDotL = dot(surface.normal, toLight);
  if (nDotL <= 0.0) return vec3(0.0);

  vec3 halfway = normalize(toEye + toLight);
  float nDotV = abs(dot(surface.normal, toEye));
  float alpha = max(surface.roughness * surface.roughness, 0.02);
  vec3 reflected = fresnel(reflectanceOf(surface), dot(toEye, halfway));
  vec3 specular = reflected * distribution(saturate(dot(surface.normal, halfway)), alpha) * visibility(nDotV, nDotL, alpha);
  vec3 diffuse = (1.0 - reflected) * (1.0 - surface.metallic) * surface.albedo / PI;
  return (diffuse + specular) * nDotL;
}

#endif
