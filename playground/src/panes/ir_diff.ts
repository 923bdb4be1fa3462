// What a pass changed. The IR's text numbers its values afresh each time, so lines are compared without those numbers.

import { diff } from "@codemirror/merge";

const CONTEXT_LINES = 2;
const MOST_MILLISECONDS = 200;
// Below the surrogates, which the diff would take in pairs.
const FIRST_CODE = 0x100;
const CODES = 0xd000;

export interface DiffLine {
  kind: "same" | "added" | "removed" | "skipped";
  text: string;
}

/** A character for each line. */
function encode(lines: readonly string[], codes: Map<string, string>): string {
  const codeOf = (line: string): string => {
    const shape = line.replace(/([%^])\d+|(%\w+)\.\d+/g, "$1$2");
    const code = codes.get(shape) ?? String.fromCharCode(FIRST_CODE + (codes.size % CODES));
    codes.set(shape, code);
    return code;
  };
  return lines.map(codeOf).join("");
}

function as(kind: DiffLine["kind"], lines: readonly string[]): DiffLine[] {
  return lines.map((text) => ({ kind, text }));
}

function unchanged(lines: readonly string[], before: number, after: number): DiffLine[] {
  const skipped = lines.length - before - after;
  if (skipped < 3) return as("same", lines);
  const gap = as("skipped", [`; ${skipped} lines unchanged`]);
  return [...as("same", lines.slice(0, before)), ...gap, ...as("same", lines.slice(lines.length - after))];
}

export function diffIr(beforeText: string, afterText: string, isWhole: boolean): DiffLine[] {
  const [before, after] = [beforeText.split("\n"), afterText.split("\n")];
  const codes = new Map<string, string>();
  const changes = diff(encode(before, codes), encode(after, codes), { timeout: MOST_MILLISECONDS });
  const context = isWhole || changes.length === 0 ? after.length : CONTEXT_LINES;
  const parts: DiffLine[][] = [];
  let done = 0;
  for (const { fromA, toA, fromB, toB } of changes) {
    parts.push(unchanged(after.slice(done, fromB), parts.length === 0 ? 0 : context, context));
    parts.push(as("removed", before.slice(fromA, toA)), as("added", after.slice(fromB, toB)));
    done = toB;
  }
  return [...parts, unchanged(after.slice(done), context, 0)].flat();
}
