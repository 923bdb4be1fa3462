// Something for every kind of sampler to read.

import { TEXTURE_SIZE } from "./fields";

const GL = WebGL2RenderingContext;
const TILES = 8;
const SMALL_SIZE = 32;

type Texel = (u: number, v: number, layer: number) => number[];

const cosine = (turns: number) => Math.cos(2 * Math.PI * turns);

/** Coloured tiles, with a white disc in the first and holes in the alpha. */
const tiles: Texel = (u, v) => {
  const [column, row] = [Math.floor(u * TILES), Math.floor(v * TILES)];
  const reach = Math.hypot(((u * TILES) % 1) - 0.5, ((v * TILES) % 1) - 0.5);
  const shade = (column + row) % 2 === 0 ? 1 : 0.72;
  const colour = [0, 0.33, 0.67].map((phase) => shade * (0.7 + 0.28 * cosine((column + row) / (2 * TILES) + phase)));
  return column + row === 0 && reach < 0.3 ? [1, 1, 1, 1] : [...colour, reach < 0.2 ? 0.25 : 1];
};

/** A normal map of soft bumps, with their depth in the alpha. */
const bumps: Texel = (u, v) => {
  const [x, y] = [u * TILES, v * TILES];
  const slope = [cosine(x + 0.25) * cosine(y), cosine(x) * cosine(y + 0.25)];
  return [...slope.map((along) => 0.5 + 0.07 * along), 1, 0.5 + 0.5 * cosine(x) * cosine(y)];
};

/** The faces of a cube: bright above, and dark below. */
const sky: Texel = (u, v, face) => {
  const up = ([1, -1][face - 2] ?? 1 - 2 * v) / Math.hypot(1, 2 * u - 1, 2 * v - 1);
  return [...[0.7, 0.8, 1].map((tint) => tint * (0.3 + 0.25 * up)), 1];
};

const TARGETS = { "2D": GL.TEXTURE_2D, "3D": GL.TEXTURE_3D, Cube: GL.TEXTURE_CUBE_MAP, "2DArray": GL.TEXTURE_2D_ARRAY };

interface Format {
  storage: [internal: GLenum, format: GLenum, type: GLenum];
  pack: (texels: number[]) => ArrayBufferView;
}

const bytes = (texels: number[]) => Uint8Array.from(texels, (value) => Math.round(255 * value));
const COLOUR: Format = { storage: [GL.RGBA8, GL.RGBA, GL.UNSIGNED_BYTE], pack: bytes };
const UNSIGNED: Format = { storage: [GL.RGBA8UI, GL.RGBA_INTEGER, GL.UNSIGNED_BYTE], pack: bytes };
const SIGNED: Format = {
  storage: [GL.RGBA16I, GL.RGBA_INTEGER, GL.SHORT],
  pack: (texels) => Int16Array.from(bytes(texels)),
};
// Nothing casts a shadow.
const DEPTH: Format = {
  storage: [GL.DEPTH_COMPONENT16, GL.DEPTH_COMPONENT, GL.UNSIGNED_SHORT],
  pack: (texels) => new Uint16Array(texels.length / 4).fill(0xffff),
};

function paint(texel: Texel, size: number, firstLayer: number, layers: number): number[] {
  return Array.from({ length: size * size * layers }, (_, at) =>
    texel(
      ((at % size) + 0.5) / size,
      ((Math.floor(at / size) % size) + 0.5) / size,
      firstLayer + Math.floor(at / size ** 2),
    ),
  ).flat();
}

function upload(gl: WebGL2RenderingContext, target: GLenum, { storage, pack }: Format, texel: Texel): void {
  const [internal, format, type] = storage;
  const size = target === GL.TEXTURE_2D ? TEXTURE_SIZE : SMALL_SIZE;
  if (target === GL.TEXTURE_3D || target === GL.TEXTURE_2D_ARRAY) {
    gl.texImage3D(target, 0, internal, size, size, 4, 0, format, type, pack(paint(texel, size, 0, 4)));
    return;
  }
  const isCube = target === GL.TEXTURE_CUBE_MAP;
  for (let face = 0; face < (isCube ? 6 : 1); ++face) {
    const pixels = pack(paint(isCube ? sky : texel, size, face, 1));
    gl.texImage2D(
      isCube ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : target,
      0,
      internal,
      size,
      size,
      0,
      format,
      type,
      pixels,
    );
  }
}

export class Textures {
  readonly #gl: WebGL2RenderingContext;
  readonly #made = new Map<string, WebGLTexture>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** `type` is such as "usampler2DArray". */
  bind(unit: number, type: string, name: string): void {
    const gl = this.#gl;
    const [, sign, dimensions, shadow] = /^([iu]?)sampler(.*?)(Shadow)?$/.exec(type) ?? [];
    const target = TARGETS[dimensions as keyof typeof TARGETS];
    const texel = /normal|bump|relief/i.test(name) ? bumps : tiles;
    const key = `${type} ${texel === bumps}`;
    const known = this.#made.get(key);
    const texture = known ?? gl.createTexture();
    gl.activeTexture(GL.TEXTURE0 + unit);
    gl.bindTexture(target, texture);
    if (known) return;

    this.#made.set(key, texture);
    const format = shadow ? DEPTH : sign === "u" ? UNSIGNED : sign === "i" ? SIGNED : COLOUR;
    upload(gl, target, format, texel);
    if (format === COLOUR) gl.generateMipmap(target);
    gl.texParameteri(target, GL.TEXTURE_MIN_FILTER, format === COLOUR ? GL.LINEAR_MIPMAP_LINEAR : GL.NEAREST);
    gl.texParameteri(target, GL.TEXTURE_MAG_FILTER, format === COLOUR ? GL.LINEAR : GL.NEAREST);
    if (shadow) gl.texParameteri(target, GL.TEXTURE_COMPARE_MODE, GL.COMPARE_REF_TO_TEXTURE);
  }
}
