// One job, from its source to all that the panes show.

import { disassemble } from "../../module/disassemble";
import type { Origin, Output, Sheen } from "../../module/sheen";
import {
  type Compiled,
  type Emitted,
  type Job,
  type LineLink,
  type Pass,
  PREVIEW_TARGET,
  specialisationFlags,
} from "./job";

const NEWLINE = 10;

function lineOffsets(text: Uint8Array): number[] {
  const offsets = [0];
  for (let end = text.indexOf(NEWLINE); end >= 0; end = text.indexOf(NEWLINE, end + 1)) offsets.push(end + 1);
  return offsets;
}

function linkLines(origins: readonly Origin[], offsets: readonly number[]): LineLink[] {
  let outputLine = 1;
  return origins.map(({ offset, file, line }) => {
    while ((offsets[outputLine] ?? Infinity) <= offset) ++outputLine;
    return { outputLine, file, line };
  });
}

function present({ ok, diagnostics, bytes, text, reflection, origins }: Output): Emitted {
  const assembly = ok && text === "" ? disassemble(bytes) : undefined;
  const links = linkLines(origins, assembly?.offsets ?? lineOffsets(bytes));
  return { ok, diagnostics, bytes, text: assembly?.lines.join("\n") ?? text, reflection, links };
}

/** Reads what --dump-after and --time-passes print: the dumps, and then a table with a row for each. */
function readPasses(log: string): Pass[] {
  const heading = log.lastIndexOf("\n  pass ");
  if (heading < 0) return [];
  const dumps = log.slice(0, log.lastIndexOf("\n", heading - 1) + 1).split(/^; after \S+\n/m);
  return [...log.slice(heading).matchAll(/^ {2}(\S+) +[\d.]+ +(\d+)$/gm)].map(([, name = "", size], index) => ({
    name,
    instructions: Number(size),
    ir: dumps[index + 1]?.trimEnd() ?? "",
  }));
}

/** Steps out of the folders in a path, as a file system would. */
function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export function compile(sheen: Sheen, job: Job): Compiled {
  const start = performance.now();
  const shader = sheen.load({
    ...job,
    flags: [...job.flags, "--time-passes", ...(job.dumpsPasses ? ["--dump-after=all"] : [])],
    readFile: (path) => job.files.get(normalise(path)),
  });
  try {
    const { ok, constants } = shader;
    const flags = specialisationFlags(job, constants);
    const outputs = new Map<string, Output>();
    const emit = (target: string): Output => {
      const output = outputs.get(target) ?? shader.emit({ target, flags, reflect: true, mapSource: true });
      outputs.set(target, output);
      return output;
    };
    if (ok) job.targets.forEach(emit);
    const milliseconds = performance.now() - start;

    // No shader is refused for SPIR-V, so that is the target to ask.
    const plain = ok ? emit("spirv") : undefined;
    const stage = plain?.reflection?.entryPoints?.[0]?.mode;
    if (stage === "frag") emit(PREVIEW_TARGET);
    const shown = [...outputs].filter(([target]) => job.targets.includes(target) || target === PREVIEW_TARGET);
    const passes = [...readPasses(shader.log), ...readPasses(plain?.log ?? "")];
    return {
      ok,
      diagnostics: shader.diagnostics,
      missingIncludes: shader.missingIncludes.map(normalise),
      constants,
      stage,
      outputs: new Map(shown.map(([target, output]) => [target, present(output)])),
      passes: passes.slice(passes.findIndex(({ name }) => name === "read")),
      milliseconds,
    };
  } finally {
    shader.free();
  }
}
