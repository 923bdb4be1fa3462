// A workspace as sheen's input: for the worker, and as a command line.

import type { Constant } from "../../module/sheen";
import { type Job, specialisationFlags } from "../compiler/job";
import { shadertoyFrame } from "./shadertoy";
import type { PaneChoice, Workspace } from "./workspace";

/** Quotes keep spaces in a flag. */
function splitFlags(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function targetOf({ view, target }: PaneChoice): string[] {
  return view === "passes" ? [] : [view === "regions" ? "regions" : target];
}

export function jobFor(workspace: Workspace): Job {
  const { main, includes, spirv, panes } = workspace;
  const frame = shadertoyFrame(main);
  return {
    name: (frame ?? main).name,
    source: spirv ?? (frame ?? main).text,
    files: new Map([...includes, main].map(({ name, text }) => [name, text])),
    flags: [...(workspace.optimises ? [] : ["-O0"]), ...splitFlags(workspace.options)],
    constants: workspace.constants,
    targets: [...new Set(panes.flatMap(targetOf))],
    dumpsPasses: panes.some(({ view }) => view === "passes"),
  };
}

/** For a POSIX shell. */
function quote(word: string): string {
  return /^[\w.,=+/:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function commandLine(workspace: Workspace, constants: readonly Constant[]): string {
  const job = jobFor(workspace);
  const isReflected = workspace.panes.some(({ view }) => view === "reflection");
  const words = [
    /^[-@]/.test(job.name) ? `./${job.name}` : job.name,
    ...(job.targets.length > 0 ? ["-t", job.targets.join(",")] : []),
    ...job.flags,
    ...specialisationFlags(job, constants),
    ...(isReflected ? ["--reflect"] : []),
    ...(job.dumpsPasses ? ["--dump-after=all"] : []),
  ];
  return `sheen ${words.map(quote).join(" ")} -o out/`;
}
