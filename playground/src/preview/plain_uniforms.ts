// Uniforms outside blocks: samplers, and the loose numbers of source that was written for OpenGL.

import type { Shape } from "./fields";

export interface PlainUniform {
  name: string;
  /** As GLSL has it. */
  type: string;
  location: WebGLUniformLocation;
}

const SCALARS = { FLOAT: ["float", ""], INT: ["int", "i"], UNSIGNED_INT: ["uint", "u"], BOOL: ["bool", "b"] } as const;
const SAMPLERS = { "2D": "2D", "3D": "3D", CUBE: "Cube", "2D_ARRAY": "2DArray" };

/** GLSL's name for each of WebGL's types, whose constants are named by a rule. */
function typeNames(gl: WebGL2RenderingContext): Map<unknown, string> {
  const names = new Map<unknown, string>();
  const add = (constant: string, name: string) => names.set(Reflect.get(gl, constant), name);
  for (const [constant, [scalar, prefix]] of Object.entries(SCALARS)) {
    add(constant, scalar);
    for (const size of [2, 3, 4]) add(`${constant}_VEC${size}`, `${prefix}vec${size}`);
    for (const [kind, word] of Object.entries(SAMPLERS)) {
      add(`${prefix && `${constant}_`}SAMPLER_${kind}`, `${prefix}sampler${word}`);
      add(`SAMPLER_${kind}_SHADOW`, `sampler${word}Shadow`);
    }
  }
  for (const size of "2 3 4 2x3 2x4 3x2 3x4 4x2 4x3".split(" ")) add(`FLOAT_MAT${size}`, `mat${size}`);
  return names;
}

/** Each element of an array is one. */
export function listPlainUniforms(gl: WebGL2RenderingContext, program: WebGLProgram): PlainUniform[] {
  const types = typeNames(gl);
  const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) as number;
  return Array.from({ length: count }, (_, index) => gl.getActiveUniform(program, index)).flatMap((info) => {
    if (!info || !gl.getUniformLocation(program, info.name)) return [];
    return Array.from({ length: info.size }, (_, at) => info.name.replace(/\[0\]$/, `[${at}]`)).flatMap((name) => {
      const location = gl.getUniformLocation(program, name);
      return location ? [{ name, type: types.get(info.type) ?? "", location }] : [];
    });
  });
}

export function setPlainUniform(
  gl: WebGL2RenderingContext,
  location: WebGLUniformLocation,
  shape: Shape,
  value: number[],
): void {
  const { scalar, rows, columns } = shape;
  if (columns > 1) {
    gl[`uniformMatrix${columns === rows ? rows : `${columns}x${rows}`}fv` as "uniformMatrix2fv"](
      location,
      false,
      value,
    );
  } else {
    gl[`uniform${rows}${scalar === "float" ? "f" : scalar === "uint" ? "ui" : "i"}v` as "uniform1fv"](location, value);
  }
}
