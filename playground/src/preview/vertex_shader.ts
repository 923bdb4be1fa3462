// A fragment shader comes without its vertex shader, so one is made up from the names of its inputs. It draws a
// sphere if they ask for a normal, and otherwise fills the picture.

import type { Varying } from "../../module/reflection";

const GRID = 48;

export interface VertexShader {
  text: string;
  vertexCount: number;
}

interface Input {
  declaration: string;
  type: string;
  name: string;
  length: number | undefined;
  meaning: string;
}

// The first that matches counts. Each is a vec4.
const MEANINGS: readonly (readonly [RegExp, string])[] = [
  [/uv|tex|coord/i, "vec4(sheen_uv, 0, 1)"],
  [/bitangent|binormal/i, "vec4(sheen_frame[1], 1)"],
  [/tangent/i, "vec4(sheen_frame[0], 1)"],
  [/norm/i, "vec4(sheen_frame[2], 0)"],
  [/view|eye/i, "vec4(vec3(0, 0, 3) - sheen_position, 0)"],
  [/light.*(vec|dir)/i, "vec4(-0.5, 0.6, 0.6, 0)"],
  [/pos/i, "vec4(sheen_position, 1)"],
  [/colou?r/i, "vec4(1)"],
];

function readInputs(fragment: string, varyings: readonly Varying[]): Input[] {
  const pattern = /^((?:(?:flat|centroid|smooth|noperspective|sample) )*)in ((?:\w+p )?(\w+) (\w+)(?:\[(\d+)\])?);/gm;
  return [...fragment.matchAll(pattern)].map(([, qualifiers, declarator, type = "", name = "", length]) => {
    const known = varyings.find(({ location }) => name === `location_${location}`);
    const meaning = known ? known.name || (known.semantic ?? "") : name;
    return { declaration: `${qualifiers}out ${declarator};`, type, name, length: Number(length) || undefined, meaning };
  });
}

function valueOf({ type, meaning }: Input): string {
  if (type.startsWith("mat")) return `${type}(sheen_frame)`;
  if (/^[iu]/.test(type)) return `${type}(0)`;
  return `${type}(${MEANINGS.find(([pattern]) => pattern.test(meaning))?.[1] ?? "vec4(sheen_uv, 0.5, 1)"})`;
}

function assignment(input: Input): string {
  const { name, length } = input;
  if (length === undefined) return `${name} = ${valueOf(input)};`;
  return `for (int sheen_i = 0; sheen_i < ${length}; ++sheen_i) ${name}[sheen_i] = ${valueOf(input)};`;
}

/** `sheen_scale` fits the sphere to the picture, and its y is negative where the first row is the top one. */
export function vertexShaderFor(fragment: string, varyings: readonly Varying[] = []): VertexShader {
  const inputs = readInputs(fragment, varyings);
  const isSphere = inputs.some(({ type, meaning }) => type === "mat3" || /norm/i.test(meaning));
  const cells = isSphere ? GRID : 1;
  const sphere = `
  vec2 sheen_angle = 3.14159265 * (sheen_uv - 0.5) * sign(sheen_scale);
  vec3 sheen_position = vec3(sin(sheen_angle.x), 0, cos(sheen_angle.x)) * cos(sheen_angle.y) + vec3(0, sin(sheen_angle.y), 0);
  vec3 sheen_tangent = vec3(cos(sheen_angle.x), 0, -sin(sheen_angle.x));
  mat3 sheen_frame = mat3(sheen_tangent, cross(sheen_position, sheen_tangent), sheen_position);
  gl_Position = vec4(sheen_position.xy * sheen_scale, 0, 1);`;
  const square = `
  vec3 sheen_position = vec3(2.0 * sheen_uv - 1.0, 0);
  mat3 sheen_frame = mat3(1);
  gl_Position = vec4(sheen_position, 1);`;
  // The version, and the extensions that the inputs may need.
  const directives = /^(#.*\n)*/.exec(fragment)?.[0] ?? "";
  const text = `${directives}
uniform vec2 sheen_scale;
${inputs.map(({ declaration }) => declaration).join("\n")}
void main() {
  int sheen_cell = gl_VertexID / 6, sheen_bit = 1 << gl_VertexID % 6;
  ivec2 sheen_corner = ivec2((0x32 & sheen_bit) != 0, (0x2c & sheen_bit) != 0);
  vec2 sheen_uv = vec2(ivec2(sheen_cell % ${cells}, sheen_cell / ${cells}) + sheen_corner) / ${cells}.0;
  ${isSphere ? sphere : square}
  ${inputs.map(assignment).join("\n  ")}
}
`;
  return { text, vertexCount: 6 * cells * cells };
}
