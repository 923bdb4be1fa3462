#version 450
// Skins a mesh with four joints to a vertex, and places one instance of it. pbr.frag shades it.
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

struct Instance {
  mat4 model;
  uint firstJoint;
};

layout(set = 2, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 2, binding = 1) readonly buffer Joints { mat4 joints[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;  // w is the bitangent's sign
layout(location = 3) in vec2 texCoord;
layout(location = 4) in uvec4 jointIndices;
layout(location = 5) in vec4 jointWeights;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec4 worldTangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec4 sunPosition;

mat4 skinning(uint firstJoint) {
  mat4 blended = mat4(0.0);
  for (int i = 0; i < 4; ++i) blended += jointWeights[i] * joints[firstJoint + jointIndices[i]];
  return blended;
}

void main() {
  Instance instance = instances[gl_InstanceIndex];
  mat4 toWorld = instance.model * skinning(instance.firstJoint);
  vec4 world = toWorld * vec4(position, 1.0);

  worldPosition = world.xyz;
  worldNormal = normalize(transpose(inverse(mat3(toWorld))) * normal);
  worldTangent = vec4(normalize(mat3(toWorld) * tangent.xyz), tangent.w);
  uv = texCoord;
  sunPosition = scene.sunProjection * world;
  gl_Position = scene.viewProjection * world;
}
