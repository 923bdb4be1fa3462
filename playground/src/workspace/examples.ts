// The shaders in shaders/, with values that show them well.

import waves from "./waves.glsl?raw";
import { parseName } from "./names";
import { newWorkspace, type SourceFile, type Workspace } from "./workspace";

const sources = import.meta.glob<string>("../../../shaders/*", { query: "?raw", import: "default", eager: true });
const files: SourceFile[] = [
  ...Object.entries(sources).map(([path, text]) => ({ name: path.slice(path.lastIndexOf("/") + 1), text })),
  { name: "waves.frag", text: waves },
];

const UNIFORMS: Partial<Record<string, Record<string, number[]>>> = {
  "clouds.frag": { "weather.wind": [0.25, 0.05], "weather.cover": [0.6] },
  "pbr.frag": {
    "scene.exposure": [1],
    "scene.sunColour": [4, 3.7, 3.3],
    "scene.lightCount": [0],
    "material.roughness": [0.4],
    "material.metallic": [0.2],
  },
  "tonemap.frag.hlsl": { lift: [0, 0, 0], gain: [1, 1, 1], saturation: [1], fringing: [2], curve: [3] },
  "uber.frag": {
    "frame.lights[0].position": [-0.5, 0.55, 0.6, 0],
    "frame.lights[0].colour": [3, 2.7, 2.3, 1],
    "frame.ambient": [0.25, 0.25, 0.3],
    "frame.lights[1].position": [1, -0.3, 0.1, 0],
    "frame.lights[1].colour": [0.3, 0.6, 1.2, 1],
    "frame.fogDensity": [0.25],
    "material.roughness": [0.35],
    "material.metallic": [0.1],
  },
};

export const exampleNames = files.map(({ name }) => name).filter((name) => parseName(name).stage);

export function example(name: string): Workspace {
  const used = files.filter((file) => file.name === name);
  for (const { text } of used) {
    used.push(...files.filter((file) => text.includes(`#include "${file.name}"`) && !used.includes(file)));
  }
  const [main = { name, text: "" }, ...includes] = structuredClone(used);
  return newWorkspace(main, { includes, uniforms: new Map(Object.entries(UNIFORMS[name] ?? {})) });
}
