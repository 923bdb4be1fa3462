// As on the command line, a file's name gives its stage and language: a.frag, a.frag.glsl or a.frag.hlsl.

export const STAGES = new Map([
  ["vert", "Vertex"],
  ["frag", "Fragment"],
  ["comp", "Compute"],
  ["geom", "Geometry"],
  ["tesc", "Tess. control"],
  ["tese", "Tess. evaluation"],
  ["task", "Task"],
  ["mesh", "Mesh"],
  ["rgen", "Ray generation"],
  ["rint", "Intersection"],
  ["rahit", "Any hit"],
  ["rchit", "Closest hit"],
  ["rmiss", "Miss"],
  ["rcall", "Callable"],
]);

export interface ParsedName {
  stem: string;
  stage: string | undefined;
  language: string;
}

export function parseName(name: string): ParsedName {
  const bare = name.replace(/\.[gh]lsl$/i, "");
  const suffix = /\.(\w+)$/.exec(bare)?.[1]?.toLowerCase() ?? "";
  const stage = STAGES.has(suffix) ? suffix : undefined;
  const stem = stage ? bare.slice(0, -stage.length - 1) : bare;
  return { stem, stage, language: /\.hlsl$/i.test(name) ? "hlsl" : "glsl" };
}

export function formatName({ stem, stage = "frag", language }: ParsedName): string {
  return `${stem}.${stage}${language === "hlsl" ? ".hlsl" : ""}`;
}

// The first that matches counts.
const SIGNS_OF_STAGES = [
  ["comp", /\b(local_size_x|numthreads)\b/],
  ["frag", /\b(SV_Target|SV_TARGET|gl_FragCoord|mainImage)/],
  ["vert", /\b(SV_Position|SV_POSITION|gl_Position)\b/],
] as const;

/** For text that comes with no name, or with one that does not say. Its choices show, and can be changed. */
export function guessKind(text: string): Omit<ParsedName, "stem"> {
  const isHlsl = /\b(SV_\w+|cbuffer|numthreads)\b/.test(text) && !/^\s*#\s*version\b/m.test(text);
  return { language: isHlsl ? "hlsl" : "glsl", stage: SIGNS_OF_STAGES.find(([, sign]) => sign.test(text))?.[0] };
}
