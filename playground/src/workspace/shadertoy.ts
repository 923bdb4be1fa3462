// Shadertoy's shaders define only mainImage. The rest comes from a file that includes them, so their lines keep their
// numbers and the command line can compile the same two files.

import { parseName } from "./names";
import type { SourceFile } from "./workspace";

function isShadertoy({ name, text }: SourceFile): boolean {
  const code = text.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, " ");
  return parseName(name).language === "glsl" && /\bmainImage\s*\(/.test(code) && !/\bvoid\s+main\s*\(/.test(code);
}

export function shadertoyFrame(image: SourceFile): SourceFile | undefined {
  if (!isShadertoy(image)) return undefined;
  const text = `#version 300 es
// What Shadertoy puts around mainImage.
#extension GL_EXT_shader_non_constant_global_initializers : enable
precision highp float;
precision highp int;
#define HW_PERFORMANCE 1

layout(std140) uniform Shadertoy {
  vec3 iResolution;
  float iTime;
  vec4 iMouse;
  vec4 iDate;
  float iTimeDelta;
  float iFrameRate;
  int iFrame;
  float iSampleRate;
  vec3 iChannelResolution[4];
  float iChannelTime[4];
};
uniform highp sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 shadertoyColour;

#include "${image.name.replace(/["\r\n]/g, "_")}"

void main() {
  vec4 colour = vec4(0.0);
  mainImage(colour, gl_FragCoord.xy);
  shadertoyColour = colour;
}
`;
  return { name: image.name === "shadertoy.frag" ? "shadertoy_main.frag" : "shadertoy.frag", text };
}
