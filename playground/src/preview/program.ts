// sheen's ES 300 output as a WebGL program, with its blocks laid out by sheen's reflection.

import type { Reflection } from "../../module/reflection";
import { type BlockField, type Field, fieldsOfBlock, shapeOf } from "./fields";
import { withLoopGuard } from "./loop_guard";
import { listPlainUniforms, setPlainUniform } from "./plain_uniforms";
import type { Textures } from "./textures";
import { vertexShaderFor } from "./vertex_shader";

const SPHERE_RADIUS = 0.86;

interface Block {
  buffer: WebGLBuffer;
  data: DataView;
  fields: BlockField[];
}

const nextFrame = () => new Promise(requestAnimationFrame);

/** Waits without blocking the page, where the browser can. */
async function link(gl: WebGL2RenderingContext, vertex: string, fragment: string): Promise<WebGLProgram> {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].map((text, index) => {
    const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) throw new Error("the browser has taken WebGL away");
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  while (parallel && gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false) await nextFrame();
  const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS) === true;
  const logs = isLinked ? [] : [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
  for (const shader of shaders) gl.deleteShader(shader);
  if (isLinked) return program;
  gl.deleteProgram(program);
  throw new Error(`WebGL refuses it: ${logs.find(Boolean)?.replaceAll("\0", "") ?? "it does not say why"}`);
}

function write({ data }: Block, { scalar, rows, offset, steps }: BlockField, value: readonly number[]): void {
  value.forEach((number, index) => {
    const at = offset + steps[0] * (index % rows) + steps[1] * Math.floor(index / rows);
    if (at + 4 > data.byteLength) return;
    if (scalar === "float") data.setFloat32(at, number, true);
    else data.setInt32(at, number, true);
  });
}

export class Program {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #vertexCount: number;
  readonly #blocks: Block[] = [];
  readonly #plain = new Map<Field, WebGLUniformLocation>();
  #scale: WebGLUniformLocation | null = null;

  static async create(gl: WebGL2RenderingContext, fragment: string, reflection: Reflection): Promise<Program> {
    const { text, vertexCount } = vertexShaderFor(fragment, reflection.inputs);
    return new Program(gl, await link(gl, text, withLoopGuard(fragment)), vertexCount);
  }

  private constructor(gl: WebGL2RenderingContext, program: WebGLProgram, vertexCount: number) {
    this.#gl = gl;
    this.#program = program;
    this.#vertexCount = vertexCount;
  }

  get fields(): Field[] {
    return [...this.#blocks.flatMap(({ fields }) => fields), ...this.#plain.keys()];
  }

  /** Makes it the context's program, with all that it reads. */
  bind(reflection: Reflection, textures: Textures): void {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    const count = gl.getProgramParameter(this.#program, gl.ACTIVE_UNIFORM_BLOCKS) as number;
    for (let index = 0; index < count; ++index) this.#bindBlock(index, reflection);
    let unit = 0;
    for (const { name, type, location } of listPlainUniforms(gl, this.#program)) {
      const shape = shapeOf(type);
      if (name === "sheen_scale") this.#scale = location;
      else if (shape) this.#plain.set({ ...shape, path: name }, location);
      else {
        gl.uniform1i(location, unit);
        textures.bind(unit++, type, name);
      }
    }
  }

  #bindBlock(index: number, reflection: Reflection): void {
    const gl = this.#gl;
    const name = gl.getActiveUniformBlockName(this.#program, index)?.replace(/\[\d+\]$/, "");
    const size = gl.getActiveUniformBlockParameter(this.#program, index, gl.UNIFORM_BLOCK_DATA_SIZE) as number;
    const blocks = [...(reflection.ubos ?? []), ...(reflection.push_constants ?? [])];
    const resource = blocks.find(({ slots }) => slots.some((slot) => slot.name === name));
    const buffer = gl.createBuffer();
    gl.uniformBlockBinding(this.#program, index, index);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer);
    const fields = resource ? fieldsOfBlock(reflection, resource) : [];
    this.#blocks.push({ buffer, data: new DataView(new ArrayBuffer(size)), fields });
  }

  draw(valueOf: (field: Field) => number[], isTopDown: boolean): void {
    const gl = this.#gl;
    for (const block of this.#blocks) {
      for (const field of block.fields) write(block, field, valueOf(field));
      gl.bindBuffer(gl.UNIFORM_BUFFER, block.buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, block.data, gl.DYNAMIC_DRAW);
    }
    for (const [field, location] of this.#plain) setPlainUniform(gl, location, field, valueOf(field));
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const radius = SPHERE_RADIUS * Math.min(width, height);
    gl.uniform2f(this.#scale, radius / width, (isTopDown ? -radius : radius) / height);
    gl.viewport(0, 0, width, height);
    gl.clearColor(0.06, 0.065, 0.08, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, this.#vertexCount);
  }

  delete(): void {
    for (const { buffer } of this.#blocks) this.#gl.deleteBuffer(buffer);
    this.#gl.deleteProgram(this.#program);
  }
}
