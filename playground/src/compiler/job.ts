// What passes between the page and its worker.

import type { Constant, Diagnostic, Reflection } from "../../module/sheen";

export const PREVIEW_TARGET = "essl-300";

export interface Job {
  name: string;
  source: string | Uint8Array;
  files: Map<string, string>;
  flags: string[];
  constants: Map<string, number>;
  targets: string[];
  dumpsPasses: boolean;
}

export interface SourceLine {
  file: string;
  line: number;
}

/** A line of output, and one that it was made from. */
export interface LineLink extends SourceLine {
  outputLine: number;
}

export interface Emitted {
  ok: boolean;
  diagnostics: Diagnostic[];
  bytes: Uint8Array<ArrayBuffer>;
  /** For SPIR-V, its assembly. */
  text: string;
  reflection: Reflection | undefined;
  links: LineLink[];
}

export interface Pass {
  name: string;
  instructions: number;
  /** Empty unless the job asks for it. */
  ir: string;
}

export interface Compiled {
  /** Whether the shader loaded. Each target may still refuse it. */
  ok: boolean;
  diagnostics: Diagnostic[];
  missingIncludes: string[];
  constants: Constant[];
  stage: string | undefined;
  outputs: Map<string, Emitted>;
  /** The first is the IR as it was read. */
  passes: Pass[];
  /** Of loading, and of emitting for the job's targets. */
  milliseconds: number;
}

export function failure(message: string): Compiled {
  const diagnostics = [{ isError: true, file: "sheen", line: 0, message, text: message }];
  const nothing = { missingIncludes: [], constants: [], stage: undefined, outputs: new Map(), passes: [] };
  return { ok: false, diagnostics, milliseconds: 0, ...nothing };
}

export function constantKey({ name, id }: Constant): string {
  return name || String(id);
}

/** A value whose constant has been edited away is passed over. */
export function specialisationFlags(job: Job, constants: readonly Constant[]): string[] {
  return constants.flatMap((constant) => {
    const value = job.constants.get(constantKey(constant));
    if (value === undefined) return [];
    return [`--spec=${constantKey(constant)}=${constant.type === "bool" ? value !== 0 : value}`];
  });
}
