// What pbr.vert and pbr.frag know of the frame.
#ifndef SCENE_GLSL
#define SCENE_GLSL

const int MAX_LIGHTS = 8;

struct PointLight {
  vec3 position;
  float range;
  vec3 colour;
  float intensity;
};

layout(set = 0, binding = 0) uniform Scene {
  mat4 viewProjection;
  mat4 sunProjection;
  vec3 eye;
  float exposure;
  vec3 toSun;
  int lightCount;
  vec3 sunColour;
  PointLight lights[MAX_LIGHTS];
} scene;

#endif
