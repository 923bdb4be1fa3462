// The numbers that a shader takes from its host, and what the preview puts in them.

import type { Member, Reflection, Resource } from "../../module/reflection";

const MOST_FIELDS = 4096;

export interface Shape {
  scalar: "float" | "int" | "uint" | "bool";
  rows: number;
  columns: number;
}

/** A scalar, vector or matrix. */
export interface Field extends Shape {
  /** Such as "scene.lights[0].colour". */
  path: string;
}

export interface BlockField extends Field {
  offset: number;
  /** In bytes, from one row to the next, and from one column to the next. */
  steps: [number, number];
}

export interface Moment {
  time: number;
  delta: number;
  frame: number;
  size: [number, number];
  /** As Shadertoy's iMouse. */
  mouse: number[];
}

export const TEXTURE_SIZE = 256;

export function shapeOf(type: string): Shape | undefined {
  const [, prefix = "", kind, first, second] = /^([iub]?)(vec|mat)(\d)(?:x(\d))?$/.exec(type) ?? [];
  const scalars = ["float", "int", "uint", "bool"] as const;
  const scalar = scalars.find((name) => (kind ? name.startsWith(prefix) : name === type));
  return scalar && { scalar, rows: Number(second ?? first ?? 1), columns: kind === "mat" ? Number(first) : 1 };
}

export function fieldsOfBlock(reflection: Reflection, block: Resource): BlockField[] {
  const fields: BlockField[] = [];
  const visit = (member: Member, path: string, offset: number): void => {
    const struct = reflection.types?.[member.type];
    const shape = shapeOf(member.type);
    for (const inner of struct?.members ?? []) visitMember(inner, path && `${path}.`, offset);
    const stride = member.matrix_stride ?? 0;
    if (shape) fields.push({ ...shape, path, offset, steps: member.row_major ? [stride, 4] : [4, stride] });
  };
  const visitMember = (member: Member, prefix: string, base: number): void => {
    const { name, offset = 0, size = 0, array_stride: stride } = member;
    if (!stride) visit(member, prefix + name, base + offset);
    for (let at = 0; stride && at < size / stride && fields.length < MOST_FIELDS; ++at) {
      visit(member, `${prefix}${name}[${at}]`, base + offset + at * stride);
    }
  };
  visit(block, block.instance_name ?? "", 0);
  return fields;
}

/** Without what comes before it, an index, or a prefix such as "u_". */
function bareName({ path }: Field): string {
  return path.replace(/^.*\.|\[\d+\]$/g, "").replace(/^([iu](?=[A-Z])|[ug]_|_)/, "");
}

const sized = ({ rows }: Field, [width, height]: readonly [number, number]) =>
  rows === 4 ? [width, height, 1 / width, 1 / height] : [width, height, 1];

function today(): number[] {
  const now = new Date();
  return [
    now.getFullYear(),
    now.getMonth(),
    now.getDate(),
    (now.getTime() - new Date(now).setHours(0, 0, 0, 0)) / 1000,
  ];
}

export interface Automatic {
  pattern: RegExp;
  moves?: boolean;
  value: (moment: Moment, field: Field) => number[];
}

const AUTOMATIC: readonly Automatic[] = [
  { pattern: /^((global|elapsed|channel)?time|timer)$/i, moves: true, value: ({ time }) => [time] },
  { pattern: /^(timedelta|deltatime|dt)$/i, moves: true, value: ({ delta }) => [delta] },
  { pattern: /^frame(count|index)?$/i, moves: true, value: ({ frame }) => [frame] },
  { pattern: /^framerate$/i, moves: true, value: ({ delta }) => [1 / (delta || 1)] },
  { pattern: /^date$/i, moves: true, value: today },
  { pattern: /^samplerate$/i, value: () => [44100] },
  { pattern: /^mouse$/i, value: ({ mouse }) => mouse },
  { pattern: /^aspect(ratio)?$/i, value: ({ size }) => [size[0] / size[1]] },
  { pattern: /^(resolution|(screen|output|viewport)size)$/i, value: ({ size }, field) => sized(field, size) },
  {
    pattern: /^(channelresolution|(source|original|texture)size)$/i,
    value: (_, field) => sized(field, [TEXTURE_SIZE, TEXTURE_SIZE]),
  },
];

/** For a field that follows the clock, the pointer or the picture. */
export function automaticOf(field: Field): Automatic | undefined {
  return AUTOMATIC.find(({ pattern }) => pattern.test(bareName(field)));
}

export function isColour(field: Field): boolean {
  const isVector = field.scalar === "float" && field.columns === 1 && field.rows >= 3;
  return isVector && /colou?r|tint|albedo|ambient|diffuse|specular|emissi/i.test(bareName(field));
}

const GUESSES: readonly (readonly [RegExp, number[]])[] = [
  [/emissi/i, [0, 0, 0, 1]],
  [/ambient/i, [0.1, 0.1, 0.12, 1]],
  [/eye|cam|viewpos/i, [0, 0, 3, 1]],
  [/sun$|light(dir|pos)|direction|position/i, [-1, 1.2, 1.4, 1]],
];

/** A first value that is likely to show something. */
export function guess(field: Field): number[] {
  const { scalar, rows, columns } = field;
  const length = rows * columns;
  if (columns > 1) return Array.from({ length }, (_, at) => Number(at % rows === Math.floor(at / rows)));
  const known = scalar === "float" && rows >= 3 && GUESSES.find(([pattern]) => pattern.test(bareName(field)));
  return known ? known[1].slice(0, rows) : Array<number>(rows).fill(scalar === "float" && !isColour(field) ? 0.5 : 1);
}
